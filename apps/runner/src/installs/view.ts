import { mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { KeptInstallSpec, Overlays } from '../holder-protocol.js';
import type { JobNetwork } from '../network/job-network.js';
import { lastLineOf } from '../outcomes.js';
import { runCommand } from '../processes/run-command.js';
import type { Overlay } from '../sandbox/namespaces.js';
import type { Confinement } from '../sandbox/sandbox.js';
import { contentsOf } from './result.js';
import { COPY, COPY_DOWN, LIST_UNIGNORED, PLACE } from './view-scripts.js';

const SAVING_MS = 5 * 60_000;

/** One job's copy-on-write view of an install: overlays where the machine has them, or else copies. */
export class InstallView {
  /** The overlays in the checkout, if there are any. */
  overlays?: Overlays;
  /** Some of the install has been copied into the checkout. */
  hasCopies = false;
  private readonly list: string;
  private readonly confinement: Confinement;
  /** The same sandbox without the overlays, so that a command sees the folders under them. */
  private readonly below: Confinement;

  constructor(
    private readonly spec: KeptInstallSpec,
    shell: Confinement,
    private readonly network: JobNetwork,
  ) {
    const { result, changes } = spec;
    mkdirSync(changes, { recursive: true });
    this.list = join(changes, 'list');
    const mounts = ['--ro-bind', result, result, '--bind', changes, changes, '--'];
    this.confinement = { ...shell, prefix: [...shell.prefix.slice(0, -1), ...mounts] };
    this.below = network.enter(this.confinement);
  }

  async show(signal: AbortSignal): Promise<void> {
    const { workspace = [], home = [] } = contentsOf(this.spec.result).read() ?? {};
    const paths = [
      ...workspace.map((path) => `workspace/${path}`),
      ...home.map((name) => `home/${name}`),
    ];
    if (paths.length === 0) return;
    await this.run(PLACE, [this.list, ...paths], this.below, signal);
    const folders = readFileSync(this.list, 'utf8').split('\0').filter(Boolean);
    if (folders.length === 0) return;
    try {
      await this.network.namespaces?.mount(folders.map((path, at) => this.overlayOf(path, at)));
    } catch {
      return this.run(COPY, folders, this.below, signal);
    }
    const inCheckout = folders.flatMap((path) => /^workspace\/(.*)$/s.exec(path)?.[1] ?? []);
    const upper = join(this.spec.changes, 'upper/workspace');
    if (inCheckout.length > 0) this.overlays = { folders: inCheckout, upper };
  }

  /**
   * An overlay's changes are thrown away with the job. But an agent may have committed files there, or
   * have stopped ignoring the folder. Those are its work, so this copies them into the worktree.
   */
  async saveWork(): Promise<void> {
    if (!this.overlays) return;
    const { folders, upper } = this.overlays;
    const signal = AbortSignal.timeout(SAVING_MS);
    const above = this.network.enter(this.confinement);
    // If the agent has broken its git folder, what it ignored stays ignored.
    await this.run(`${LIST_UNIGNORED.trimEnd()} || true`, [this.list, ...folders], above, signal);
    if (statSync(this.list).size > 0)
      await this.run(COPY_DOWN, [this.list, upper], this.below, signal);
  }

  private async run(script: string, args: string[], where: Confinement, signal: AbortSignal) {
    const argv = ['sh', '-euc', script, 'sh', this.spec.result, ...args];
    const { exitCode, output } = await runCommand(argv, where, { signal });
    if (exitCode !== 0) throw new Error(`it could not copy the install${lastLineOf(output)}`);
    if (/^\.\//m.test(output)) this.hasCopies = true;
  }

  private overlayOf(path: string, at: number): Overlay {
    const { result, home, changes } = this.spec;
    const [, top, rest = ''] = /^(home|workspace)\/(.*)$/s.exec(path) ?? [];
    const overlay = {
      lower: join(result, path),
      upper: join(changes, 'upper', path),
      work: join(changes, `work-${at}`),
      target: join(top === 'home' ? home : this.confinement.folder, rest),
    };
    if (!top || rest.split('/').includes('..')) throw new Error(`${path} is not in the install`);
    for (const folder of [overlay.upper, overlay.work]) mkdirSync(folder, { recursive: true });
    // The mount is made outside the sandbox, where a link could lead anywhere.
    if (Object.values(overlay).some((folder) => realpathSync(folder) !== folder)) {
      throw new Error(`${path} is no plain folder`);
    }
    return overlay;
  }
}
