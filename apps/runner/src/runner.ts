import { watch } from 'node:fs';
import type { Advertisement } from '#contracts/dispatcher/v1/runner';
import { RUNNER_PROTOCOL, VERSION } from '#installation';
import { Refusal } from '#refusal';
import { createLogger, requireForReadiness } from '#telemetry';
import { Attempts } from './attempts/attempts.js';
import { HolderPool } from './attempts/holder-pool.js';
import { recordingProblem } from './demos/recorder-sandbox.js';
import { DiskManager } from './disk-manager.js';
import { RunnerFolder } from './disk/runner-folder.js';
import { lockFolder } from './disk/socket.js';
import { DispatcherLink } from './dispatcher-link.js';
import { drainEphemeral } from './ephemeral-drain.js';
import { openGateway, type Server, retryUntilReachable } from './gateway-client.js';
import { Identity } from './identity.js';
import { Programs } from './programs/programs.js';
import type { Executables, RunnerContext } from './runner-context.js';
import { Sandbox } from './sandbox/sandbox.js';
import { readSettings } from './settings-file.js';
import type { RunnerSettings } from './settings.js';
import { Worktrees } from './worktrees/worktrees.js';

const DRAINING = 'It is shutting down once its jobs have ended; start it again, or start another.';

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
  const sandbox = await Sandbox.probe(options.programs.bwrap, [
    options.home,
    ...(options.hide ?? []),
  ]);
  const gateway = openGateway(options.server, options.credential);
  const programs = new Programs(settings.programs);
  const logger = createLogger('runner');
  const context: RunnerContext = {
    settings,
    folder,
    sandbox,
    programs,
    gateway,
    holders: new HolderPool(folder, options.programs.tmux),
    worktrees: new Worktrees(sandbox, {
      folder,
      gateway,
      programs,
      logger,
      signal: stopping.signal,
    }),
    leaseMs: 10_000,
    logger,
  };
  let draining = false;
  const advertised = (): Advertisement => ({
    ...advertisement(context, disk),
    ...(draining && { unavailable: DRAINING }),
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
  const installations = watch(folder.agents, link.advertise);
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
      installations.close();
      endReadiness();
      await Promise.all([detached, disk.stop()]);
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

function advertisement(
  { settings, folder, sandbox, programs }: RunnerContext,
  disk: DiskManager,
): Advertisement {
  return {
    version: VERSION,
    protocol: RUNNER_PROTOCOL,
    tags: settings.tags,
    roundSlots: settings.slots,
    checkSlots: settings.checkSlots,
    demoSlots: settings.demos.maxConcurrent,
    cannotRecord: recordingProblem(),
    programs: programs.offers(folder),
    unavailable:
      (settings.unsandboxed || settings.disposable ? undefined : sandbox.problem) ?? disk.problem,
  };
}
