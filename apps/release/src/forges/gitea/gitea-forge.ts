import { createHmac, timingSafeEqual } from 'node:crypto';
import { ForgeError, ignoring } from '../forge-error.js';
import type {
  ForgeCheck,
  ForgePull,
  ForgeSettings,
  GitAccess,
  HostedForge,
  MergeAnswer,
  MergeRequest,
  PullFields,
  Webhook,
} from '../forge.js';
import { GiteaApi, GiteaError } from './api.js';
import { listChecks, readLog } from './checks.js';
import { type GiteaPull, isOwn, markedTitle, mergedHead, toForgePull } from './pulls.js';
import { changesRequested } from './reviews.js';

interface Repository {
  default_branch: string;
  empty: boolean;
  archived: boolean;
  permissions: { push: boolean };
  has_pull_requests: boolean;
  allow_merge_commits: boolean;
  allow_squash_merge: boolean;
  allow_rebase: boolean;
}

interface User {
  login: string;
  full_name: string;
  email: string;
}

const ALLOWS = {
  merge: 'allow_merge_commits',
  squash: 'allow_squash_merge',
  rebase: 'allow_rebase',
} as const;

export class GiteaForge implements HostedForge {
  readonly verifyWebhook = verifyWebhook;
  readonly account = () => readAccount(this.api).catch(ignoring('permission'));
  readonly listChecks = (commit: string) => listChecks(this.api, commit);
  readonly readLog = (check: ForgeCheck) => readLog(this.api, check);
  readonly changesRequested = (number: number) => changesRequested(this.api, number);
  private readonly api: GiteaApi;

  constructor(readonly settings: ForgeSettings) {
    this.api = new GiteaApi(settings);
  }

  async connect() {
    const found = await this.api.call<Repository>('GET', '');
    const name = this.api.repository;
    const { mergeMethod } = this.settings;
    if (!found.permissions.push) {
      throw new ForgeError(
        'permission',
        `The token's user may only read ${name}; give that user write access on Gitea.`,
      );
    }
    const problem = [
      found.archived && 'is archived; take it out of the archive',
      found.empty && 'has no commit yet; make a first commit there',
      !found.has_pull_requests && 'has pull requests switched off; switch them on in its settings',
      !found[ALLOWS[mergeMethod]] &&
        `does not allow the merge method ${mergeMethod}; allow it there, or choose another`,
    ].find(Boolean);
    if (problem) throw new ForgeError('refused', `${name} on Gitea ${problem}.`);
    // Gitea reveals a token's scopes only by refusing a call, before it validates the body.
    await this.api.call('POST', '/pulls', {}).catch((error: unknown) => {
      if (!(error instanceof GiteaError)) throw error;
    });
    return { defaultBranch: found.default_branch };
  }

  gitAccess(): Promise<GitAccess> {
    const { url } = this.settings;
    const authorization = this.authorization();
    return Promise.resolve(/^https?:/.test(url) ? { url, authorization } : { url });
  }

  /** When Gitea is served under a path, the rest of its host belongs to other programs. */
  submoduleAuthorization(url: string) {
    const isGiteas = new URL(url).href.startsWith(new URL(this.api.webUrl).href);
    return Promise.resolve(isGiteas ? this.authorization() : undefined);
  }

  /** Gitea would accept a second pull request for the branch, if its base were another. */
  async openPull(branch: string, { title, description, base, draft }: PullFields) {
    const find = async () => (await this.listOpenPulls()).find((pull) => pull.branch === branch);
    const open = await find();
    if (open) return open;
    const request = { head: branch, base, title: markedTitle(title, draft), body: description };
    try {
      return toForgePull(await this.api.call('POST', '/pulls', request));
    } catch (error) {
      const raced = error instanceof GiteaError && error.status === 409 && (await find());
      if (raced) return raced;
      throw error;
    }
  }

  async updatePull(number: number, { title, description, base, draft }: Partial<PullFields>) {
    // The title says whether it is a draft, so neither can be set without knowing the other.
    const now = title === undefined && draft === undefined ? undefined : await this.read(number);
    await this.api.call('PATCH', `/pulls/${number}`, {
      title: now && markedTitle(title ?? now.title, draft ?? now.draft),
      body: description,
      base,
    });
  }

  async closePull(number: number, comment: string) {
    if ((await this.read(number)).state !== 'open') return;
    await this.api.call('PATCH', `/pulls/${number}`, { state: 'closed' });
    // An ordinary comment would need a second scope, write:issue.
    await this.api.call('POST', `/pulls/${number}/reviews`, { event: 'COMMENT', body: comment });
  }

  async reopenPull(number: number) {
    await this.api.call('PATCH', `/pulls/${number}`, { state: 'open' });
    return this.getPull(number);
  }

  async listOpenPulls() {
    const pulls = await this.api.list<GiteaPull>('/pulls?state=open&sort=oldest');
    return pulls.filter(isOwn).map(toForgePull);
  }

  async getPull(number: number): Promise<ForgePull> {
    const pull = toForgePull(await this.read(number));
    return pull.state === 'merged' ? { ...pull, head: await mergedHead(this.api, number) } : pull;
  }

  async merge({ number, head, base, title, trailers }: MergeRequest): Promise<MergeAnswer> {
    const pull = await this.read(number);
    if (pull.merged) return (await mergedHead(this.api, number)) === head ? 'merged' : 'overtaken';
    if (pull.state === 'closed') {
      throw new ForgeError(
        'refused',
        `Pull request ${number} was closed on Gitea; reopen it there.`,
      );
    }
    const sameBase = pull.base.label === base.branch && pull.base.sha === base.commit;
    if (!sameBase || pull.head.sha !== head) return 'overtaken';
    try {
      await this.api.call('POST', `/pulls/${number}/merge`, {
        Do: this.settings.mergeMethod,
        head_commit_id: head,
        MergeTitleField: title,
        MergeMessageField: trailers.join('\n'),
        // Gitea would otherwise follow the repository's setting, and a stack may need the branch.
        delete_branch_after_merge: false,
      });
      return 'merged';
    } catch (error) {
      if (!(error instanceof GiteaError)) throw error;
      if (error.status === 409 && /out of date/i.test(error.said)) return 'overtaken';
      // Gitea also says this of a real conflict, but a head that contains its base has none.
      if (error.status === 405 && /try again later/i.test(error.said)) return 'not_yet';
      if ((await this.read(number)).merged) return 'not_yet';
      const said =
        error.said || (error.status === 409 ? 'its commits conflict when replayed' : error.status);
      throw new ForgeError(
        'refused',
        `Gitea refused the merge (${said}); put that right there, and merge again.`,
      );
    }
  }

  private authorization(): string {
    return `Basic ${Buffer.from(`yardmaster:${this.api.token}`).toString('base64')}`;
  }

  private read(number: number): Promise<GiteaPull> {
    return this.api.call('GET', `/pulls/${number}`);
  }
}

async function readAccount(api: GiteaApi) {
  const { login, full_name, email } = await api.user<User>();
  const { hide_email } = await api.user<{ hide_email: boolean }>('/settings');
  // This is Gitea's default address for a user who keeps theirs private.
  const noreply = `${login.toLowerCase()}@noreply.${new URL(api.webUrl).hostname}`;
  return { name: full_name || login, email: hide_email ? noreply : email };
}

function verifyWebhook(
  headers: Record<string, string>,
  body: Buffer,
  secret: string,
): Webhook | undefined {
  const expected = Buffer.from(createHmac('sha256', secret).update(body).digest('hex'));
  const given = Buffer.from(headers['x-gitea-signature'] ?? '');
  if (!secret || given.length !== expected.length || !timingSafeEqual(given, expected))
    return undefined;
  return { commit: headers['x-gitea-event'] === 'status' ? commitOf(body) : undefined };
}

/** A webhook that was set up to send a form still wakes the project. */
function commitOf(body: Buffer): string | undefined {
  try {
    return (JSON.parse(body.toString()) as { sha?: string }).sha;
  } catch {
    return undefined;
  }
}
