import { z } from 'zod';
import type { ServiceName } from '#installation';
import {
  ageLimit,
  certificateOf,
  type Environment,
  file,
  milliseconds,
  period,
  platformSchema,
  setting,
  settingsOf,
} from '#settings';
import * as formats from './setting-formats.js';

const DAY_MS = 24 * 3_600_000;

const callsAMinute = z.coerce.number().int().positive();

export const schema = platformSchema.extend({
  HTTP_LISTEN: setting(
    formats.hostAndPort.prefault('127.0.0.1:7400'),
    'Where the board and Connect are served. `up --port` overrides the port',
  ),
  GRPC_LISTEN: setting(
    formats.hostAndPort.prefault('127.0.0.1:7401'),
    'Where runners and the CLI call. Unset, `up` takes the port after the web port',
  ),
  PUBLIC_URL: setting(
    formats.origin.optional(),
    'The address in links. Besides loopback, the only host name that the board answers to',
    { unset: 'from `YARDMASTER_HTTP_LISTEN`' },
  ),
  PUBLIC_GRPC_ADDRESS: setting(
    formats.hostAndPort.optional(),
    'The `HOST:PORT` that new runners are told to call over TLS, if a proxy stands in front',
    { unset: 'from the listener and the public URL' },
  ),
  TLS_CERT: setting(file.optional(), 'A PEM file with the certificate chain, for both ports', {
    unset: 'no TLS',
  }),
  TLS_KEY: setting(file.optional(), 'A PEM file with the key of that certificate'),
  ABANDON_KEY: setting(
    z.string().optional(),
    'Lets the gateway start after the [encryption key was lost](../operations.md#a-lost-encryption-key)',
  ),
  TRUSTED_PROXIES: setting(
    formats.proxyList.prefault(''),
    'The addresses or ranges of proxies whose `X-Forwarded-For` counts, as in `10.0.0.0/8,::1`',
  ),
  SIGN_IN_RATE_LIMIT: setting(
    callsAMinute.default(60),
    'The [rate limit](../access.md#rate-limits) for refused calls with no token or a bad one, in calls a minute',
  ),
  KEY_RATE_LIMIT: setting(callsAMinute.default(6000), 'The calls that one key may make a minute'),
  AUDIT_DAYS: ageLimit(365, 'How long [audit entries](../audit.md) are kept'),
  HEARTBEAT_MS: period(10_000, "How often the gateway moves the leases' clock on"),
  HEALTH_CHECK_MS: period(1000, 'How often the gateway renews its public health status'),

  LOGIN_LIFETIME_MS: setting(
    milliseconds.min(1).optional(),
    "How long a login lasts. With single sign-on, that is how long the provider's word is taken before it is asked again",
    { unset: '30 days, or 7 with single sign-on' },
  ),
  LOGIN_LINK_LIFETIME_MS: period(3_600_000, 'How long a sign-in link works'),
  DEVICE_CODE_LIFETIME_MS: period(600_000, "How long a terminal's code works"),
  INVITATION_LIFETIME_MS: period(7 * DAY_MS, 'How long an invitation works'),
  STREAM_RECHECK_MS: period(30_000, "How often an open stream's token is checked again"),

  OIDC_ISSUER: setting(
    formats.issuer.optional(),
    'Turns [single sign-on](../single-sign-on.md) on. It must be https, except on loopback',
  ),
  OIDC_CLIENT_ID: setting(z.string().optional(), 'Needed with an issuer'),
  OIDC_CLIENT_SECRET: setting(z.string().optional(), 'Without it the client is a public one', {
    secret: true,
  }),
  OIDC_CLIENT_AUTH: setting(
    z.enum(['basic', 'post']).default('basic'),
    'How the secret is sent: `basic` or `post`, as the client is registered',
  ),
  OIDC_SCOPES: setting(
    formats.scopes.prefault('openid profile email'),
    'Add `groups` if the provider sends groups only for that scope',
  ),
  OIDC_GROUPS_CLAIM: setting(
    z.string().default('groups'),
    "The claim's name, or a path such as `realm_access.roles`",
  ),
  OIDC_ROLES: setting(
    formats.groupRoles.prefault('{}'),
    "JSON. For each group or `@domain`: `admin`, `KEY:ROLE`, or a list of these. Case counts in a group's name",
  ),
  OIDC_DOMAINS: setting(
    formats.domainGroups.prefault(''),
    'Lets in everyone with a verified e-mail address at one of these, as in `example.com,example.org`',
  ),
  SIGN_ON_LIFETIME_MS: period(900_000, 'How long a person may take at the provider'),
  KEY_LAPSE_MS: period(
    30 * DAY_MS,
    "With single sign-on, how long a person's keys and webhooks work after their last sign-in",
  ),

  TELEGRAM_TOKEN: setting(
    formats.botToken.optional(),
    'Gives the installation a [Telegram bot](../telegram.md). The same for every replica',
    { secret: true, unset: 'no bot' },
  ),
  TELEGRAM_API: setting(
    formats.apiRoot.default('https://api.telegram.org'),
    "The Bot API's address",
  ),
  TELEGRAM_CODE_LIFETIME_MS: period(600_000, 'How long a linking code works'),
  TELEGRAM_RETRY_MS: period(
    5000,
    'The pause after a failure, and the longest that a message waits to be noticed by the replica that sends',
  ),

  WEBHOOK_TIMEOUT_MS: period(10_000, "How long a webhook's receiver has to answer"),
  WEBHOOK_RETRY_MS: period(5000, 'The pause after a failed delivery; it doubles'),
  WEBHOOK_SWEEP_MS: period(5000, 'How often a replica tries to take over the webhooks'),
});

export class GatewaySettings extends settingsOf(schema) {
  readonly certificate = certificateOf('TLS', this.TLS_CERT, this.TLS_KEY);
  readonly publicUrl =
    this.PUBLIC_URL ??
    new URL(`${this.certificate ? 'https' : 'http'}://${formats.dialAddress(this.HTTP_LISTEN)}`);
  /** What each group gives. If this is empty, everyone whom the provider confirms may sign in. */
  readonly groupRoles = new Map([
    ...this.OIDC_DOMAINS.map((group): [string, string[]] => [group, []]),
    ...this.OIDC_ROLES,
  ]);
  readonly listsDomains = [...this.groupRoles.keys()].some((group) => group.startsWith('@'));

  constructor(service: ServiceName, environment: Environment) {
    super(service, environment);
    // Either of these two makes the other required.
    if (this.OIDC_CLIENT_ID) environment.read('OIDC_ISSUER', z.string());
    if (this.OIDC_ISSUER) environment.read('OIDC_CLIENT_ID', z.string());
  }

  /** The code goes in the fragment, which a browser sends to no server. */
  link(page: 'sign-in' | 'invite', code: string): string {
    return `${this.publicUrl.origin}/${page}#${code}`;
  }

  /** Whether the person has an account at the current provider. An earlier one does not count. */
  isLinked({ issuer }: { issuer: string | null }): boolean {
    return issuer !== null && new URL(issuer).href === this.OIDC_ISSUER?.href;
  }
}
