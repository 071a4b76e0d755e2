import { Injectable } from '@nestjs/common';
import type { PersonRow } from '../people/person.entity.js';
import { GatewaySettings } from '../settings.js';
import type { GroupRoles } from './group-roles.js';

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

  constructor(settings: GatewaySettings) {
    this.issuer = settings.OIDC_ISSUER;
    this.clientId = settings.OIDC_CLIENT_ID ?? '';
    this.clientSecret = settings.OIDC_CLIENT_SECRET;
    this.clientAuth = settings.OIDC_CLIENT_AUTH;
    this.scopes = settings.OIDC_SCOPES;
    this.groupsClaim = settings.OIDC_GROUPS_CLAIM;
    this.roles = new Map([
      ...settings.OIDC_DOMAINS.map((group): [string, []] => [group, []]),
      ...settings.OIDC_ROLES,
    ]);
    this.lifetimeMs = settings.SIGN_ON_LIFETIME_MS;
  }

  get listsDomains(): boolean {
    return [...this.roles.keys()].some((group) => group.startsWith('@'));
  }

  /** An account at an earlier provider does not count. */
  isLinked({ issuer }: PersonRow): boolean {
    return issuer !== null && new URL(issuer).href === this.issuer?.href;
  }
}
