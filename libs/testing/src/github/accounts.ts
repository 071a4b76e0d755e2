import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { jwtVerify } from 'jose';
import { Refused } from './refusal.js';

const EVERYTHING = {
  metadata: 'read',
  contents: 'write',
  pull_requests: 'write',
  checks: 'read',
  statuses: 'read',
  actions: 'read',
  deployments: 'read',
};

/** Personal tokens, and one GitHub App with one installation. */
export class Accounts {
  private readonly grants = new Map();
  private readonly keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  /** Tests may change the last three. `issued` lists the installation tokens given out. */
  readonly app = {
    id: 4711,
    slug: 'yard-app',
    installationId: 815,
    privateKey: this.keys.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString(),
    issued: [] as string[],
    installed: true,
    permissions: { ...EVERYTHING },
    tokenSeconds: 3600,
  };

  /** `permissions` overrides the full set: `{ contents: 'read' }`, `{ checks: undefined }`. */
  addToken({ login = 'yard-bot', permissions = {}, expiresAt = Infinity } = {}) {
    return this.grant('github_pat_', login, { ...EVERYTHING, ...permissions }, expiresAt);
  }

  revoke(token: string) {
    this.grants.delete(token);
  }

  /** `repositories` are names without their owner. Unset, the token opens them all. */
  installationToken(permissions = this.app.permissions, repositories?: string[]) {
    if (!Object.entries(permissions).every(([name, level]) => allows(this.app, name, level))) {
      throw new Refused(422, 'The permissions requested are not granted to this installation.');
    }
    const expiresAt = Date.now() + this.app.tokenSeconds * 1000;
    const token = this.grant('ghs_', `${this.app.slug}[bot]`, { ...permissions }, expiresAt);
    this.grants.get(token).repositories = repositories;
    this.app.issued.push(token);
    return { token, expires_at: new Date(expiresAt).toISOString(), permissions };
  }

  /** Takes the API's `Bearer` and `token`, and git's `Basic`. */
  identify(authorization = '') {
    const [scheme, value = ''] = authorization.split(' ');
    const token = /^basic$/i.test(scheme) ? atob(value).split(':')[1] : value;
    const grant = this.grants.get(token);
    if (!grant || grant.expiresAt <= Date.now()) throw new Refused(401, 'Bad credentials');
    return grant;
  }

  async identifyApp(authorization = '') {
    const claims = await jwtVerify(authorization.replace(/^bearer /i, ''), this.keys.publicKey)
      .then(({ payload }) => payload)
      .catch(() => undefined);
    if (Number(claims?.iss) !== this.app.id) {
      throw new Refused(401, 'A JSON web token could not be decoded');
    }
  }

  private grant(prefix: string, login: string, permissions: object, expiresAt: number) {
    const token = prefix + randomBytes(18).toString('hex');
    this.grants.set(token, { login, permissions, expiresAt });
    return token;
  }
}

export const allows = ({ permissions }, name: string, level: string) =>
  [level, 'write'].includes(permissions[name]);

/** To a token that is not for it, a repository does not exist. */
export const opens = ({ repositories }, name: string) => repositories?.includes(name) ?? true;
