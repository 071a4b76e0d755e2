import { type Change, isWithin } from '../checkouts/change.js';
import { type FileChange, foldersAbove, type Scan } from '../checkouts/scan.js';

/** A new folder with more files than this is a tool's store, such as `.venv`, and no part of the project. */
const MOST_FILES_IN_A_FOLDER = 100;

export interface StoredBaseline {
  changes: Change[];
  folders: string[];
  kept: string[];
}

/** What differed from the commit when the agent began, and so is not the agent's work. */
export class Baseline {
  /** Set-up's stores. They are ignored whole, since the agent's own commands add to them too. */
  readonly folders: Set<string>;
  private readonly changes: Map<string, Change>;
  private readonly kept: Set<string>;

  constructor({ changes = [], folders = [], kept = [] }: Partial<StoredBaseline> = {}) {
    this.changes = new Map(changes.map((change) => [change.path, change]));
    this.folders = new Set(folders);
    this.kept = new Set(kept);
  }

  /** `own` are the paths of the changes that an agent had left before set-up ran. */
  static of({ changes, pins }: Scan, own: string[]): Baseline {
    const owned = new Set(own);
    const shared = new Set(own.flatMap(foldersAbove));
    const left = changes.filter(({ path }) => !owned.has(path));
    const sizes = new Map<string, number>();
    for (const { newFolder } of left) {
      if (newFolder && !shared.has(newFolder))
        sizes.set(newFolder, (sizes.get(newFolder) ?? 0) + 1);
    }
    // A merge moves a submodule's pin and not its files, and `git add --all` then moves the pin back.
    const stale = [...pins].map(([path, pin]) => ({ path, before: pin, after: pin }));
    return new Baseline({
      changes: [...stale, ...left.map(({ path, before, after }) => ({ path, before, after }))],
      folders: [...sizes].filter(([, size]) => size > MOST_FILES_IN_A_FOLDER).map(([each]) => each),
    });
  }

  /** The baseline's own change of this file, if the file is still as that left it. */
  match({ path, after }: Change): Change | undefined {
    const found = this.changes.get(path);
    return found?.after === after && !this.keeps(path) ? found : undefined;
  }

  /** Whether an uncommitted change is the agent's. */
  isAgents(change: FileChange): boolean {
    if (this.keeps(change.path)) return true;
    const inStore = foldersAbove(change.path).some((folder) => this.folders.has(folder));
    const undone = !change.after && this.changes.get(change.path)?.after === change.before;
    return !inStore && !undone && !this.match(change);
  }

  add(change: Change): void {
    this.changes.set(change.path, change);
  }

  /** The agent has said that these files or folders belong to its change. */
  keep(paths: string[]): void {
    for (const path of paths) this.kept.add(path.replace(/^\.\/|\/+$/g, ''));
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
      folders: [...this.folders],
      kept: [...this.kept],
    };
  }
}
