import { watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Advertisement } from '#contracts/dispatcher/v1/runner';
import { RUNNER_PROTOCOL, VERSION } from '#installation';
import { Loop } from '#loop';
import { Refusal } from '#refusal';
import { createLogger, requireForReadiness } from '#telemetry';
import { Attempts } from './attempts/attempts.js';
import { HolderPool } from './attempts/holder-pool.js';
import { findTools } from './demos/recorder-sandbox.js';
import { DiskManager } from './disk-manager.js';
import { RunnerFolder } from './disk/runner-folder.js';
import { lockFolder } from './disk/socket.js';
import { DispatcherLink } from './dispatcher-link.js';
import { openGateway, type Server, retryUntilReachable } from './gateway-client.js';
import { Identity } from './identity.js';
import { KeptInstalls } from './installs/kept-installs.js';
import { Limits } from './limits/limits.js';
import { Programs } from './programs/programs.js';
import type { Executables, RunnerContext } from './runner-context.js';
import { Sandbox } from './sandbox/sandbox.js';
import { readSettings, type RunnerSettings } from './settings.js';
import { credentialPaths } from './sign-ins/credential-paths.js';
import { Worktrees } from './worktrees/worktrees.js';

const DRAINING = 'It is shutting down once its jobs have ended; start it again, or start another.';

/** Saving needs the server, which may be gone for good. The chart's grace period allows for this. */
const SAVING_MS = 90_000;

/** How often a sandbox that does not start is tried again. */
const PROBE_MS = 5000;

/** The options that are settings override `runner.json`. */
export interface RunnerOptions extends Partial<Omit<RunnerSettings, 'programs'>> {
  home: string;
  /** An enrolment token. It is used only if the runner has no credential that the server accepts. */
  token?: string;
  programs: Executables;
  /** Further paths that no job may see. */
  hide?: string[];
}

export interface Runner {
  /** The address of its server. */
  url: string;
  /** The name that the fleet gave it, if it has just enrolled and another runner has its own. */
  renamedTo?: string;
  /** Takes no new job, and resolves when its jobs have ended. An ephemeral runner then leaves the fleet. */
  drain(): Promise<void>;
  /** Leaves agents at work, for the next start to adopt. */
  stop(): Promise<void>;
  /** Rejects, after the runner has stopped, if the server turns it away. */
  failed: Promise<never>;
}

/** Resolves once the runner is connected, or has found the server unreachable and keeps trying. */
export async function startRunner(options: RunnerOptions): Promise<Runner> {
  const { home, token, programs, hide, ...flags } = options;
  const settings = readSettings(home, flags);
  const { url, ca, insecure, name } = settings;
  if (!url) {
    const sentence = `The runner does not know its server; pass --url HOST:PORT, or set "url" in runner.json in ${home}.`;
    throw new Refusal('INVALID_ARGUMENT', 'SETTINGS', sentence);
  }
  const server = { url, ca, insecure, silenceMs: settings.silenceSeconds * 1000 };
  const folder = RunnerFolder.create(home);
  const identity = new Identity(folder);
  const known = identity.read().credential;
  const launchAs = async (stored?: string) => {
    const unlock = await lockFolder(folder.path);
    try {
      for (const agreement of ['unsandboxed', 'disposable'] as const) {
        if (flags[agreement]) identity.update({ [agreement]: true });
        settings[agreement] ??= identity.read()[agreement];
      }
      const enrol = () => identity.enrol(server, token, name);
      // An ephemeral runner waits for its server: it may start first, and nobody would start it again.
      const isTransient = ({ retryable, reason }: Refusal) =>
        settings.ephemeral ? retryable : reason === 'RATE_LIMIT';
      const { credential, renamedTo } = stored
        ? { credential: stored, renamedTo: undefined }
        : await retryUntilReachable(undefined, enrol, isTransient);
      const launchOptions = { home, programs, hide, server, credential };
      return { ...(await launch(launchOptions, settings, folder, unlock)), renamedTo };
    } catch (error) {
      unlock();
      throw error;
    }
  };
  return launchAs(known).catch((error: unknown) => {
    const revoked = known && error instanceof Refusal && error.code === 'UNAUTHENTICATED';
    if (revoked && token) return launchAs();
    throw error;
  });
}

async function launch(
  options: RunnerOptions & { server: Server; credential: string },
  settings: RunnerSettings,
  folder: RunnerFolder,
  unlock: () => void,
): Promise<Runner> {
  const stopping = new AbortController();
  const { home, hide = [], programs: executables } = options;
  const limits = await Limits.open(folder, settings);
  const hidden = [home, ...hide, ...credentialPaths()];
  const sandbox = await Sandbox.probe(executables.bwrap, hidden, settings.readable);
  const services = {
    folder,
    gateway: openGateway(options.server, options.credential),
    programs: new Programs(folder, settings.programs),
    logger: createLogger('runner'),
  };
  const context: RunnerContext = {
    ...services,
    settings,
    sandbox,
    limits,
    holders: new HolderPool(folder, executables.tmux, sandbox),
    installs: new KeptInstalls(folder),
    worktrees: new Worktrees(sandbox, { ...services, signal: stopping.signal }),
    leaseMs: 10_000,
  };
  let draining = false;
  const sandboxProblem = () =>
    settings.unsandboxed || settings.disposable ? undefined : sandbox.problem;
  const advertised = (): Advertisement => ({
    version: VERSION,
    protocol: RUNNER_PROTOCOL,
    tags: settings.tags,
    roundSlots: settings.slots,
    checkSlots: settings.checkSlots,
    demoSlots: settings.demos.maxConcurrent,
    cannotRecord: findTools().problem,
    programs: context.programs.offers(),
    installs: context.installs.advertised,
    unavailable: draining ? DRAINING : (sandboxProblem() ?? disk.problem),
  });
  const link: DispatcherLink = new DispatcherLink(context, {
    describe: () => ({ advertisement: advertised(), attempts: attempts.unacknowledged }),
    receive: ({ assignment, instruction }) => {
      try {
        if (assignment) attempts.accept(assignment);
      } catch (error) {
        disk.recheck();
        // This ends the stream, and the next one hands the job back.
        throw error;
      }
      if (instruction) attempts.instruct(instruction);
    },
  });
  const attempts = new Attempts(context, link.advertise);
  attempts.adopt();
  const disk = new DiskManager(context, attempts, link.advertise);
  context.holders.warm();
  const sandboxWatch = new Loop(
    async () => {
      // A job's paths depend on whether there is a sandbox, so that must not change under one.
      if (!sandboxProblem() || attempts.unacknowledged.length > 0) return;
      await sandbox.probeAgain();
      if (!sandbox.problem) link.advertise();
    },
    { periodMs: PROBE_MS, onError: (err) => context.logger.warn({ err }, 'Will try again') },
  );
  if (sandboxProblem()) sandboxWatch.wake();
  const watchers = [folder.agents, folder.signIns].map((path) => watch(path, link.advertise));
  context.programs.onRefusal = link.advertise;
  const endReadiness = requireForReadiness(() =>
    link.connected ? advertised().unavailable : 'The runner is not connected to its server.',
  );

  const finishJobs = async () => {
    draining = true;
    link.advertise();
    await attempts.finished();
    // A job may already be on its way. A new connection hands that job back, and is given no other.
    await link.reconnect();
    await attempts.finished();
  };
  const drain = () =>
    settings.ephemeral ? drainEphemeral(finishJobs(), context, attempts, disk) : finishJobs();

  let stopped: Promise<void> | undefined;
  const stop = () =>
    (stopped ??= (async () => {
      const detached = attempts.detach();
      stopping.abort();
      for (const watcher of watchers) watcher.close();
      endReadiness();
      await Promise.all([detached, disk.stop(), sandboxWatch.stop()]);
      await context.holders.close();
      context.gateway.close();
      unlock();
    })());

  return new Promise((resolve, reject) => {
    const failed = new Promise<never>((_, fail) => {
      link
        .run(stopping.signal, () => resolve({ url: options.server.url, drain, stop, failed }))
        .catch((error: Error) => stop().finally(() => fail(error)));
    });
    failed.catch(reject);
  });
}

const within = (ms: number, work: Promise<unknown>) =>
  Promise.race([work.then(() => true), sleep(ms, false, { ref: false })]);

/**
 * Drains a runner whose disk will not outlast it. Jobs that outlast the drain are fenced, all work
 * that has not been pushed is saved, and the runner leaves the fleet.
 */
async function drainEphemeral(
  drained: Promise<void>,
  { settings, gateway, logger }: RunnerContext,
  attempts: Attempts,
  disk: DiskManager,
): Promise<void> {
  if (!(await within(settings.drainSeconds * 1000, drained))) {
    logger.warn('The drain is over; unfinished jobs are saved, and start again elsewhere');
    attempts.fenceAll();
  }
  const saving = attempts.finished().then(() => disk.clearAll());
  if (!(await within(SAVING_MS, saving))) logger.error('There was no time to save every worktree');
  await gateway.fleet
    .leaveFleet({})
    .catch((err: unknown) => logger.warn({ err }, 'The fleet will forget this runner in time'));
}
