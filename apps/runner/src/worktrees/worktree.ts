import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import type { RoundTask } from '#contracts/dispatcher/v1/job';
import { Refusal } from '#rpc';
import { inSpan } from '#telemetry';
import { removeTree } from '../disk/remove-tree.js';
import { StateFile } from '../disk/state.file.js';
import type { Checkout, Snapshot } from './checkout.js';
import type { Heads } from './mirror.js';
import { type Published, reconcile } from './reconcile.js';
import { requireCommit, savedRefOf } from './starting-point.js';

const UNCOMMITTED = 'Save uncommitted files';

/** Kept beside the checkout, out of the agent's reach. It marks the folder as the runner's own. */
interface Ledger extends Pick<Published, 'pushed' | 'offered'> {
  /** Unset while what the checkout holds may go to no branch. */
  branch?: string;
}

export interface Settled {
  commit: string;
  /** Where work went that could not stay on the branch. */
  savedRef?: string;
  /** The agent is in the middle of a merge or a rebase. */
  midway?: boolean;
}

/** A card's lasting checkout, and the way of its commits to the card's branch. */
export class Worktree {
  private readonly file: StateFile<Ledger>;

  constructor(
    readonly checkout: Checkout,
    private readonly card: string,
  ) {
    this.file = new StateFile(`${checkout.path}.json`);
  }

  /** The branch's head as last pushed, if it has a commit beyond the base. */
  get pushed(): string | undefined {
    return this.file.read()?.pushed;
  }

  /**
   * Readies the worktree for a round. A new one is the branch's only once `isRight` has confirmed
   * where it came from, so that no round goes on from a guess that a killed runner has left.
   */
  async prepare(
    { branch, startCommit }: RoundTask,
    heads: Heads,
    isRight = Promise.resolve(true),
  ): Promise<Settled> {
    const { path, mirror } = this.checkout;
    const ledger = this.file.read();
    if (!branch.startsWith('card/') || branch === mirror.repository.baseBranch) {
      throw new Refusal(
        'INVALID_ARGUMENT',
        'NOT_A_CARD_BRANCH',
        `A runner pushes only to a card's own card/… branch, and ${branch} is none; report this as a bug.`,
      );
    }
    if (!ledger && existsSync(path)) {
      throw new Refusal(
        'FAILED_PRECONDITION',
        'FOLDER_IN_THE_WAY',
        `The runner did not make ${path}, where this card's worktree belongs; move it away, then run the card again.`,
      );
    }
    if (ledger?.branch === branch && existsSync(path)) return this.settle(branch, heads);

    const remote = heads.branches.get(branch);
    const commit =
      remote ?? (startCommit ? await requireCommit(mirror, startCommit, this.card) : heads.base);
    const savedRef = await this.saveLeftovers(heads);
    // Old branches and stashes go; ignored files, such as installed packages, stay.
    if (ledger) await rm(`${path}/.git`, { recursive: true, force: true });
    this.file.write({});
    await this.checkout.place(heads.base, { branch, commit });
    if (await isRight) await this.note(branch, heads);
    return { commit, savedRef };
  }

  /**
   * Puts the worktree on its branch, with all of the agent's commits and all of the repository's.
   * Given a subject, it commits the uncommitted files. No agent may be at work.
   */
  async settle(branch: string, heads: Heads, subject?: string): Promise<Settled> {
    const { base } = heads;
    const { pushed, offered } = this.file.read() ?? {};
    const found = await this.checkout.snapshot(branch, offered ?? base, subject ?? UNCOMMITTED);
    const midway = found.position === 'midway';
    const { commit, files, conflict } = await reconcile(
      this.checkout.mirror,
      subject === undefined ? found : { ...found, head: found.files },
      { base, remote: heads.branches.get(branch), pushed, offered },
    );
    const savedRef = conflict ? await this.save(found, heads) : undefined;
    const inPlace = midway || (found.position === 'on-branch' && commit === found.head);
    await this.checkout.place(base, inPlace && !conflict ? undefined : { branch, commit, files });
    await this.note(branch, heads);
    return { commit, savedRef, midway };
  }

  /** Pushes a commit that adds to the branch. One that rewrites it has to wait for `settle`. */
  async publish(commit: string, confirmLease: () => Promise<void>): Promise<void> {
    const { mirror } = this.checkout;
    const { branch, pushed, offered } = this.file.read() ?? {};
    if (!branch || commit === pushed) return;
    if (await mirror.contains(`refs/heads/${mirror.repository.baseBranch}`, commit)) return;
    if (offered && !(await mirror.contains(commit, offered))) return;
    const offer = async () => {
      await confirmLease();
      this.file.write({ branch, pushed, offered: commit });
    };
    await inSpan('runner.push', {}, () => mirror.push(commit, `refs/heads/${branch}`, offer));
    this.file.write({ branch, pushed: commit, offered: commit });
  }

  /** Saves what has not been pushed and removes the worktree. Returns the ref of what it saved. */
  async remove(): Promise<string | undefined> {
    const ledger = this.file.read();
    if (!ledger) return undefined;
    const savedRef = await this.saveLeftovers(await this.checkout.mirror.fetch());
    // In one step, since what a killed runner left of it could be neither saved nor removed.
    const { path } = this.checkout;
    const discarded = `${path}.discarded`;
    if (existsSync(discarded)) await removeTree(discarded);
    if (existsSync(path)) await rename(path, discarded);
    await removeTree(discarded);
    await rm(this.file.path);
    return savedRef;
  }

  /** From now on, what the worktree holds can only be saved, and never reaches the branch. */
  disown(): void {
    const ledger = this.file.read();
    if (ledger) this.file.write({ pushed: ledger.pushed });
  }

  private async note(branch: string, { base, branches }: Heads): Promise<void> {
    const remote = branches.get(branch);
    const pushed =
      remote && !(await this.checkout.mirror.contains(base, remote)) ? remote : undefined;
    this.file.write({ branch, pushed, offered: pushed });
  }

  private async saveLeftovers(heads: Heads): Promise<string | undefined> {
    if (!existsSync(this.checkout.path)) return undefined;
    const found = await this.checkout.snapshot('', this.pushed ?? heads.base, UNCOMMITTED);
    return this.save(found, heads);
  }

  /** One ref leads to everything unpushed, and its files are those of the worktree. */
  private async save(found: Snapshot, { branches }: Heads): Promise<string | undefined> {
    const { mirror } = this.checkout;
    const tips = [...new Set([found.files, ...found.others])].filter(
      (tip) => tip === found.files || tip !== found.head,
    );
    const known = [...branches.values(), ...(this.pushed ? [this.pushed] : [])];
    const unpushed = await mirror.beyond(tips, known);
    if (unpushed.length === 0) return undefined;
    const commit = unpushed.every((tip) => tip === found.files)
      ? found.files
      : await mirror.commit(found.files, unpushed, 'Save unpushed branches and stashes');
    const ref = savedRefOf(this.card, commit.slice(0, 12));
    await mirror.push(commit, ref);
    return ref;
  }
}
