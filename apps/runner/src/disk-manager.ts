import { execa } from 'execa';
import { statfs } from 'node:fs/promises';
import { Loop } from '#loop';
import type { Attempts } from './attempts/attempts.js';
import { AttemptFolder } from './disk/attempt-folder.js';
import { forgetCard, type CardRecord, listCardRecords } from './disk/card-records.js';
import { dropRemovedProjects } from './disk/project-folder.js';
import type { Install } from './installs/kept-installs.js';
import type { RunnerContext } from './runner-context.js';

const GB = 1e9;
const MEASURING = 'It is measuring its disk, and takes jobs when that is done.';

/** Measuring a folder visits every file, so it may take at most a twentieth of the time. */
const PAUSE_FACTOR = 20;

const inGb = (bytes: number) => `${Number((bytes / GB).toPrecision(3))} GB`;

/** Keeps the runner's folder within its limit, and the disk from filling. */
export class DiskManager {
  /** Why the runner can take no job, with the remedy. */
  problem: string | undefined = MEASURING;
  private readonly stopping = new AbortController();
  private readonly loop: Loop;
  private usedBytes = 0;
  private measureAt = 0;

  constructor(
    private readonly runner: RunnerContext,
    private readonly attempts: Attempts,
    private readonly onChange: () => void,
  ) {
    this.loop = new Loop(() => this.check(), {
      periodMs: runner.settings.disk.checkSeconds * 1000,
      onError: (err) => this.warn(err, 'Could not look after the disk'),
    });
    this.loop.wake();
  }

  /** Call this after a write has failed. Otherwise job after job would fail until the next check. */
  recheck(): void {
    this.problem ??= MEASURING;
    this.loop.wake();
  }

  stop(): Promise<void> {
    this.stopping.abort();
    return this.loop.stop();
  }

  /** Saves and removes every idle card's files, as before a disk is thrown away. */
  async clearAll(): Promise<void> {
    await this.loop.stop();
    for (const record of listCardRecords(this.runner.folder)) {
      await this.evict(record).catch((err: unknown) =>
        this.runner.logger.error({ err, card: record.card }, 'Could not save a worktree'),
      );
    }
  }

  private async check(): Promise<void> {
    const start = Date.now();
    if (start >= this.measureAt) {
      this.usedBytes = await this.sizeOf([this.runner.folder.path]);
      this.measureAt = start + (Date.now() - start) * PAUSE_FACTOR;
    }
    if (await this.shortage()) await this.makeRoom();
    const problem = await this.shortage();
    if (problem !== this.problem) {
      this.problem = problem;
      if (problem) this.runner.logger.warn(problem);
      this.onChange();
    }
    await dropRemovedProjects(this.runner.folder, this.runner.gateway, this.stopping.signal);
    await this.pruneInstalls();
  }

  private pruneInstalls(): Promise<void> {
    const { installs, gateway } = this.runner;
    const { signal } = this.stopping;
    return installs.prune(async (project) => {
      const { environment } = await gateway.projects.getProject({ project }, { signal });
      return environment?.installCommand ? environment.installGeneration : undefined;
    });
  }

  private async shortage(): Promise<string | undefined> {
    const { folder, settings } = this.runner;
    const { limitGb, minFreeGb } = settings.disk;
    const { bavail, bsize } = await statfs(folder.path);
    if (bavail * bsize < minFreeGb * GB) {
      return `The runner's disk has less than ${minFreeGb} GB free, and nothing more can be cleared; free some space at ${folder.path}, or lower disk.minFreeGb in runner.json.`;
    }
    if (this.usedBytes <= limitGb * GB) return undefined;
    return `The runner's folder holds ${inGb(this.usedBytes)}, over its limit of ${limitGb} GB, and nothing more can be cleared; raise disk.limitGb in runner.json, or let its jobs end.`;
  }

  private async makeRoom(): Promise<void> {
    const { folder, installs } = this.runner;
    // An attempt removes its own folder, unless it failed at the very end.
    for (const attempt of AttemptFolder.list(folder)) {
      if (!attempt.finalReport.read()) continue;
      await this.clear(attempt.job.card, [attempt.path], () => attempt.remove());
    }
    // Each project's newest install goes last, since the very next job would make it again.
    const newest = installs.newest().map(({ path }) => path);
    await this.evictInstalls(installs.list().filter(({ path }) => !newest.includes(path)));
    for (const record of listCardRecords(folder)) {
      if (this.stopping.signal.aborted || !(await this.shortage())) return;
      const { project, card, worktree } = record;
      const paths = [folder.agentHomes(project, card)];
      if (worktree)
        paths.push(folder.worktree(project, worktree), folder.worktreeState(project, worktree));
      await this.clear(card, paths, () => this.evict(record));
    }
    await this.evictInstalls(installs.list());
  }

  private async evictInstalls(installs: Install[]): Promise<void> {
    for (const install of installs) {
      if (this.stopping.signal.aborted || !(await this.shortage())) return;
      const bytes = await this.sizeOf([install.path]);
      if (await this.runner.installs.remove(install)) this.usedBytes -= bytes;
    }
  }

  private clear(card: string, paths: string[], remove: () => Promise<void>): Promise<void> {
    return this.attempts.ifIdle(card, async () => {
      try {
        const bytes = await this.sizeOf(paths);
        await remove();
        this.usedBytes -= bytes;
      } catch (error) {
        this.warn(error, `Kept the files of ${card}, although the disk is short`);
      }
    });
  }

  /** Like a clean-up job, this keeps a worktree whose work cannot be saved. */
  private async evict(record: CardRecord): Promise<void> {
    const { folder, gateway, worktrees, logger } = this.runner;
    const { project, card } = record;
    const { signal } = this.stopping;
    const repository = await gateway.repositories.getRepository({ project }, { signal });
    const { worktree } = worktrees.workspace({ ...record, scratch: '' }, repository);
    const saved = await worktree?.remove();
    if (saved?.unsaved) throw new Error(saved.unsaved);
    await forgetCard(folder, record);
    logger.info({ card, savedRef: saved?.ref }, 'Cleared an idle card');
  }

  /** du complains of files that come and go, and still adds up the rest. */
  private async sizeOf(paths: string[]): Promise<number> {
    const options = {
      reject: false,
      stderr: 'ignore',
      cancelSignal: this.stopping.signal,
    } as const;
    const { stdout } = await execa('du', ['-skc', ...paths], options);
    return Number(/(\d+)\t[^\t]*$/.exec(stdout)?.[1] ?? 0) * 1024;
  }

  private warn(err: unknown, message: string): void {
    if (!this.stopping.signal.aborted) this.runner.logger.warn({ err }, message);
  }
}
