import { join } from 'node:path';
import { StateFile } from '../state-file.js';
import { Baseline, type StoredBaseline } from './baseline.js';

export interface MetadataEntries {
  /** This is unset while the checkout's work may go to no branch, as after fencing. */
  branch?: string;
  /** This tells the card from another that had its key. Earlier runners did not record it. */
  cardUid?: string;
  /** The card is not known to have pushed to the branch, so one of that name may be somebody else's. */
  newBranch?: boolean;
  /** The commit that creates the branch. It is recorded first, to recognise the branch after a crash. */
  founding?: string;
  /** Set if the card has a base branch of its own. */
  baseBranch?: string;
  /** The last head that this worktree pushed or was brought up to, if that is beyond the base. */
  pushed?: string;
  /** The commit being pushed, recorded first because a killed runner never learns the push's result. */
  offered?: string;
  /** The commit at which the latest round began. Version 0.1.0 did not record it. */
  start?: string;
  /** The base branch's commits, past or present, that the card's work was based on. The latest is last. */
  forkPoints?: string[];
  /** Each of the agent's commits, and the commit that is pushed in its place. */
  rewritten?: Record<string, string>;
  /** The subject of the commits that the runner writes. */
  subject?: string;
  trailers?: string[];
  /** This is set from a round's start until the files that its set-up left have been recorded. */
  settingUp?: {
    /** When set-up began, in epoch milliseconds. */
    since: number;
    /** A commit with the files as they were before set-up. */
    files: string;
    /** The paths of what an earlier agent has left uncommitted. */
    own: string[];
    /** The worktree is a new clone of one commit, without submodules. */
    isPlainClone?: boolean;
  };
  /** What was saved last, so that a worktree that stays does not save it again and again. */
  saved?: { content: string; ref?: string; unsaved?: string };
}

/** What the runner knows of a worktree. It lies beside the checkout, out of the agent's reach. */
export class WorktreeMetadata {
  private readonly file: StateFile<MetadataEntries>;
  private readonly baselineFile: StateFile<StoredBaseline>;
  private knownBaseline?: Baseline;

  constructor(checkoutPath: string, statePath: string) {
    this.file = new StateFile(`${checkoutPath}.json`);
    this.baselineFile = new StateFile(join(statePath, 'baseline.json'));
  }

  get path(): string {
    return this.file.path;
  }

  /** A folder without metadata was not made by the runner. */
  get exists(): boolean {
    return this.file.read() !== undefined;
  }

  get baseline(): Baseline {
    return (this.knownBaseline ??= new Baseline(this.baselineFile.read()));
  }

  /** The files that the agent committed in the latest round, and that were left out of the push. */
  get leftOut(): string[] {
    return [...this.baseline.omitted].filter((path) => !this.baseline.keeps(path));
  }

  read(): MetadataEntries {
    return this.file.read() ?? {};
  }

  update(change: MetadataEntries): void {
    this.file.write({ ...this.read(), ...change });
  }

  reset(entries: MetadataEntries): void {
    this.knownBaseline = undefined;
    this.file.write(entries);
  }

  saveBaseline(baseline = this.baseline): void {
    this.knownBaseline = baseline;
    this.baselineFile.write(baseline.toJSON());
  }
}
