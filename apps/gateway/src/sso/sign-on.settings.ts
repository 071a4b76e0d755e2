import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { isLoopback } from '#rpc';
import { Settings } from '#service';
import type { PersonRow } from '../people/person.entity.js';
import { domainGroups, type GroupRoles, groupRoles } from './group-roles.js';

const issuer = z
  .url({ protocol: /^https?$/, error: 'expected an https URL' })
  .transform((text) => new URL(text))
  .refine(
    ({ protocol, hostname }) => protocol === 'https:' || isLoopback(hostname.replace(/[[\]]/g, '')),
    'expected https, since only a provider on loopback may use http',
  );

const scopes = z
  .string()
  .default('openid profile email')
  .transform((text) => [...new Set(['openid', ...text.split(/[\s,]+/)])].join(' ').trim());

@Injectable()
export class SignOnSettings {
  /** Unset, people sign in with links. */
  readonly issuer?: URL;
  readonly clientId: string;
  /** Unset, the client is a public one. */
  readonly clientSecret?: string;
  readonly clientAuth: 'basic' | 'post';
  readonly scopes: string;
  readonly groupsClaim: string;
  /** Empty, everyone whom the provider confirms is let in. */
  readonly roles: GroupRoles;
  /** How long a person may take at the provider. */
  readonly lifetimeMs: number;

  constructor(settings: Settings) {
    const text = z.string();
    const meant = settings.read('OIDC_CLIENT_ID', text.optional());
    this.issuer = settings.read('OIDC_ISSUER', meant ? issuer : issuer.optional());
    this.clientId = this.issuer ? settings.read('OIDC_CLIENT_ID', text) : '';
    this.clientSecret = settings.read('OIDC_CLIENT_SECRET', text.optional());
    this.clientAuth = settings.read('OIDC_CLIENT_AUTH', z.enum(['basic', 'post']).default('basic'));
    this.scopes = settings.read('OIDC_SCOPES', scopes);
    this.groupsClaim = settings.read('OIDC_GROUPS_CLAIM', text.default('groups'));
    this.roles = new Map([
      ...settings.read('OIDC_DOMAINS', domainGroups).map((group): [string, []] => [group, []]),
      ...settings.read('OIDC_ROLES', groupRoles),
    ]);
    this.lifetimeMs = settings.period('SIGN_ON_LIFETIME', 900_000);
  }

  get listsDomains(): boolean {
    return [...this.roles.keys()].some((group) => group.startsWith('@'));
  }

  /** An account at an earlier provider does not count. */
  isLinked({ issuer }: PersonRow): boolean {
    return issuer !== null && new URL(issuer).href === this.issuer?.href;
  }
}
