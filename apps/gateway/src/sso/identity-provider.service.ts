import { Injectable } from '@nestjs/common';
import { types } from 'node:util';
import * as oidc from 'openid-client';
import { Refusal } from '#refusal';
import { Logger } from '#telemetry';
import { GatewaySettings } from '../settings.js';
import { domainIn, groupsIn, nameIn } from './claims.js';

const TIMEOUT_SECONDS = 8;
const REDISCOVER_MS = 60_000;

/** The PKCE verifier, state and nonce, which tie the provider's response to our request. */
export interface Checks {
  pkceCodeVerifier: string;
  expectedState: string;
  expectedNonce: string;
}

export interface Account {
  issuer: string;
  subject: string;
  name?: string;
  /** The groups include "@domain" for a verified e-mail address. */
  groups: string[];
}

/** The OpenID Connect provider. It is called only while someone signs in, so it may be down. */
@Injectable()
export class IdentityProvider {
  private discovered?: { configuration: oidc.Configuration; until: number };
  private readonly redirectUri: string;

  constructor(
    private readonly settings: GatewaySettings,
    private readonly logger: Logger,
  ) {
    this.redirectUri = `${settings.publicUrl.origin}/sign-on`;
  }

  async request(): Promise<{ url: string; checks: Checks }> {
    const checks = {
      pkceCodeVerifier: oidc.randomPKCECodeVerifier(),
      expectedState: oidc.randomState(),
      expectedNonce: oidc.randomNonce(),
    };
    const { href } = oidc.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri: this.redirectUri,
      scope: this.settings.OIDC_SCOPES,
      code_challenge: await oidc.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
      code_challenge_method: 'S256',
      state: checks.expectedState,
      nonce: checks.expectedNonce,
    });
    return { url: href, checks };
  }

  async accountOf(callback: string, checks: Checks): Promise<Account> {
    const configuration = await this.configuration();
    const answer = Object.assign(new URL(this.redirectUri), { search: callback });
    const { OIDC_GROUPS_CLAIM: groupsClaim, listsDomains } = this.settings;
    try {
      const tokens = await oidc.authorizationCodeGrant(configuration, answer, checks);
      // With a nonce to check, the grant fails unless there is an ID token.
      let claims = tokens.claims() as oidc.IDToken;
      const incomplete =
        !groupsIn(claims, groupsClaim) || !nameIn(claims) || (listsDomains && !domainIn(claims));
      if (incomplete && configuration.serverMetadata().userinfo_endpoint) {
        const more = await oidc.fetchUserInfo(configuration, tokens.access_token, claims.sub);
        claims = { ...more, ...claims };
      }
      const domain = domainIn(claims);
      const groups = [...(groupsIn(claims, groupsClaim) ?? []), ...(domain ? [`@${domain}`] : [])];
      return { issuer: claims.iss, subject: claims.sub, name: nameIn(claims), groups };
    } catch (error) {
      this.log(error);
      if (isUnreachable(error)) throw unreachable();
      throw new Refusal('PERMISSION_DENIED', 'SIGN_ON_REFUSED', refusalMessage(error));
    }
  }

  private async configuration(): Promise<oidc.Configuration> {
    const { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: id = '' } = this.settings;
    if (!issuer) {
      const sentence = 'Single sign-on is not set up here; sign in with a passkey or a link.';
      throw new Refusal('FAILED_PRECONDITION', 'NO_SIGN_ON', sentence);
    }
    if (this.discovered && this.discovered.until > Date.now()) return this.discovered.configuration;
    const { OIDC_CLIENT_AUTH: method, OIDC_CLIENT_SECRET: secret } = this.settings;
    const withSecret = method === 'post' ? oidc.ClientSecretPost : clientSecretBasic;
    const configuration = await oidc
      .discovery(issuer, id, {}, secret ? withSecret(secret) : oidc.None(), {
        timeout: TIMEOUT_SECONDS,
        execute: issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [],
      })
      .catch((error: unknown) => {
        this.log(error);
        throw unreachable();
      });
    this.discovered = { configuration, until: Date.now() + REDISCOVER_MS };
    return configuration;
  }

  /** Logs only the messages, since an error's cause may hold the provider's tokens. */
  private log(error: unknown): void {
    this.logger.warn({ causes: causesOf(error), said: oauthErrorOf(error) }, 'A sign-on failed');
  }
}

/**
 * Replaces the library's basic authentication, which also escapes "-", "." and "_". Google's client
 * ids hold those, and Google does not unescape them; a standard provider accepts both forms.
 * Sending the secret in the body would suit Google too, but not providers that enforce the method
 * that a client was registered with.
 */
function clientSecretBasic(secret: string): oidc.ClientAuth {
  return (_server, { client_id }, _body, headers) => {
    const pair = [client_id, secret].map(encodeURIComponent).join(':');
    headers.set('authorization', `Basic ${btoa(pair)}`);
  };
}

function causesOf(error: unknown): string[] {
  return types.isNativeError(error) ? [error.message, ...causesOf(error.cause)] : [];
}

function isUnreachable(error: unknown): boolean {
  if (causesOf(error).includes('fetch failed')) return true;
  const codes = ['OAUTH_TIMEOUT', 'OAUTH_RESPONSE_IS_NOT_CONFORM'];
  return error instanceof oidc.ClientError && codes.includes(error.code ?? '');
}

function oauthErrorOf(error: unknown): string | undefined {
  if (error instanceof oidc.WWWAuthenticateChallengeError) return error.cause[0]?.parameters.error;
  const said =
    error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError;
  return said ? error.error.slice(0, 100) : undefined;
}

function refusalMessage(error: unknown): string {
  const said = oauthErrorOf(error);
  const cause = said
    ? `The identity provider refused the sign-in with "${said}"`
    : "The identity provider's answer does not fit this sign-in";
  return `${cause}; sign in again, and ask an admin if it keeps failing.`;
}

function unreachable(): Refusal {
  const sentence =
    "The identity provider does not answer as it should; try again, or have the operator look in the gateway's log.";
  return new Refusal('UNAVAILABLE', 'PROVIDER', sentence);
}
