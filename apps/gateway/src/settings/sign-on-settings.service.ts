import { Injectable } from '@nestjs/common';
import type { PersonEntity } from '../people/person.entity.js';
import { GatewaySettings } from '../settings.js';
import type { GroupRoles } from '../sso/group-roles.js';

@Injectable()
export class SignOnSettings {
  /** Without an issuer, single sign-on is off. */
  readonly issuer?: URL;
  readonly clientId: string;
  /** Without a secret, the client is a public one. */
  readonly clientSecret?: string;
  readonly clientAuth: 'basic' | 'post';
  readonly scopes: string;
  readonly groupsClaim: string;
  /** If this is empty, everyone whom the provider confirms may sign in. */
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

  /** Whether the person has an account at the current provider. An earlier one does not count. */
  isLinked({ issuer }: PersonEntity): boolean {
    return issuer !== null && new URL(issuer).href === this.issuer?.href;
  }
}
