import { existsSync } from 'node:fs';
import { type Change, isWithin } from '../checkouts/change.js';
import type { Checkout } from '../checkouts/checkout.js';
import { type FileChange, foldersAbove, type Scan } from '../checkouts/scan.js';
import type { Overlays } from '../holder-protocol.js';

/** A new folder with more files than this is a tool's store, such as `.venv`, and no part of the project. */
const MOST_FILES_IN_A_FOLDER = 100;

export interface StoredBaseline {
  changes: Change[];
  /** Set-up's large new folders, each with its "/". */
  stores: string[];
  /** What the agent has named in the `keep` list of `finish`. */
  kept: string[];
  /** What the agent has committed although it had not changed it. */
  omitted: string[];
  /** The files and folders that git ignored when the agent began. A folder ends in "/". */
  ignored: string[];
  /** The overlays of the latest round's install. Each folder ends in "/". */
  overlays?: Overlays;
  /** The periods in which set-up ran in this worktree, in epoch milliseconds. */
  runs: [from: number, to: number][];
}

/** What differed from the commit when the agent began, and so is not the agent's work. */
export class Baseline {
  readonly omitted: Set<string>;
  readonly runs: StoredBaseline['runs'];
  private readonly changes: Map<string, Change>;
  private readonly allStores: Set<string>;
  private readonly kept: Set<string>;
  private readonly ignored: Set<string>;
  private readonly overlays?: Overlays;

  constructor(stored: Partial<StoredBaseline> = {}) {
    const { changes = [], stores, kept, omitted, ignored, runs = [] } = stored;
    this.omitted = new Set(omitted);
    this.changes = new Map(changes.map((change) => [change.path, change]));
    this.allStores = new Set(stores);
    this.kept = new Set(kept);
    this.ignored = new Set(ignored);
    this.runs = runs;
    this.overlays = stored.overlays;
  }

  /** `own` are the paths of the changes that an agent had left before set-up ran. */
  static of({ changes, pins }: Scan, own: string[], more?: Partial<StoredBaseline>): Baseline {
    const owned = new Set(own);
    const shared = new Set(own.flatMap(foldersAbove));
    const left = changes.filter(({ path }) => !owned.has(path));
    const sizes = new Map<string, number>();
    for (const { newFolder } of left) {
      if (newFolder && !shared.has(newFolder))
        sizes.set(newFolder, (sizes.get(newFolder) ?? 0) + 1);
    }
    // A merge moves a submodule's pin and not its files, and `git add --all` then moves the pin
    // back. With each pin in the baseline, that step back is not taken for the agent's work.
    const stale = [...pins].map(([path, pin]) => ({ path, before: pin, after: pin }));
    return new Baseline({
      ...more,
      changes: [...stale, ...left.map(({ path, before, after }) => ({ path, before, after }))],
      stores: [...sizes].filter(([, size]) => size > MOST_FILES_IN_A_FOLDER).map(([each]) => each),
    });
  }

  /**
   * The stores that git is to ignore whole, since the agent's own commands add to them too. Git has
   * to look into one in which the agent keeps a file.
   */
  get stores(): string[] {
    const opened = new Set([...this.kept].flatMap((path) => foldersAbove(`${path}/`)));
    return [...this.allStores].filter((store) => !opened.has(store) && !this.keeps(store));
  }

  /** The baseline's own change of this file, if the file is still as that left it. */
  match({ path, after }: Change): Change | undefined {
    const found = this.changes.get(path);
    return found?.after === after && !this.keeps(path) ? found : undefined;
  }

  /** Whether an uncommitted change is the agent's. */
  isAgents(change: FileChange): boolean {
    const { path, before, after } = change;
    // The runner cannot see a file of an overlay, which does not mean that the agent has deleted it.
    if (!after && this.isInOverlay(path)) return false;
    if (this.keeps(path)) return true;
    const isNewInStore = !before && foldersAbove(path).some((each) => this.allStores.has(each));
    // The agent has committed a new file of set-up's, which was left out, and has now deleted it.
    const left = this.changes.get(path);
    const isTidiedUp = !after && left?.before === '' && left.after === before;
    return !isNewInStore && !isTidiedUp && !this.match(change);
  }

  /** Whether the last change to a file was made while set-up ran. */
  datesFromSetUp(checkout: Checkout, path: string): boolean {
    const time = checkout.stat(path)?.ctimeMs ?? 0;
    return this.runs.some(([from, to]) => from <= time && time <= to);
  }

  /**
   * The new files that set-up made and that git ignored at the time. They show up once the agent
   * edits `.gitignore` or runs `git add --force`. They are told by their time, since it would take
   * too long to hash every ignored file before each round. In an overlay they are those that
   * the job has not written.
   */
  findUnignored(checkout: Checkout, changes: Change[]): Change[] {
    const wasIgnored = (path: string) =>
      [path, ...foldersAbove(path)].some((each) => this.ignored.has(each));
    const isSetUps = (path: string) =>
      this.isInOverlay(path)
        ? !checkout.stat(path) && !this.isInUpperLayer(path)
        : wasIgnored(path) && (!checkout.stat(path) || this.datesFromSetUp(checkout, path));
    return changes.filter(({ path, before }) => !before && isSetUps(path));
  }

  private isInOverlay(path: string): boolean {
    return this.overlays?.folders.some((folder) => path.startsWith(folder)) ?? false;
  }

  private isInUpperLayer(path: string): boolean {
    const upper = Buffer.from(`${this.overlays?.upper}/`);
    return existsSync(Buffer.concat([upper, Buffer.from(path, 'latin1')]));
  }

  add(changes: Change[]): void {
    for (const { path, before, after } of changes) this.changes.set(path, { path, before, after });
  }

  /** The agent has said that these files or folders belong to its change. */
  keep(paths: string[]): void {
    for (const path of paths) this.kept.add(path);
  }

  get keepsAny(): boolean {
    return this.kept.size > 0;
  }

  keeps(path: string): boolean {
    return [...this.kept].some((kept) => isWithin(path, kept));
  }

  toJSON(): StoredBaseline {
    return {
      changes: [...this.changes.values()],
      stores: [...this.allStores],
      kept: [...this.kept],
      omitted: [...this.omitted],
      ignored: [...this.ignored],
      runs: this.runs,
      overlays: this.overlays,
    };
  }
}
