import type { Logger } from '#telemetry';
import type { HolderPool } from './attempts/holder-pool.js';
import type { RunnerFolder } from './disk/runner-folder.js';
import type { Gateway } from './gateway-client.js';
import type { KeptInstalls } from './installs/kept-installs.js';
import type { Limits } from './limits/limits.js';
import type { Programs } from './programs/programs.js';
import type { Sandbox } from './sandbox/sandbox.js';
import type { RunnerSettings } from './settings.js';
import type { Worktrees } from './worktrees/worktrees.js';

/** Paths of the outside programs that a runner needs. */
export interface Executables {
  tmux: string;
  bwrap?: string;
}

/** What all attempts on one runner share. */
export interface RunnerContext {
  settings: RunnerSettings;
  folder: RunnerFolder;
  gateway: Gateway;
  sandbox: Sandbox;
  programs: Programs;
  holders: HolderPool;
  worktrees: Worktrees;
  installs: KeptInstalls;
  limits: Limits;
  /** The length of a lease, as the server last set it. */
  leaseMs: number;
  logger: Logger;
}
