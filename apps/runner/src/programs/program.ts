import type { Outcome, Progress, RoundTask } from '#contracts/dispatcher/v1/job';
import type { RunnerFolder } from '../disk/runner.folder.js';
import type { AgentPlan } from '../holder/holder.protocol.js';
import type { Inbox } from '../holder/inbox.js';
import type { Masker } from '../holder/masker.js';
import type { Requests } from '../holder/requests.js';
import type { RoundTools } from '../holder/round.tools.js';
import type { Spool } from '../holder/spool.js';
import type { Access } from '../sandbox/sandbox.js';
import type { Package } from './package.js';
import type { SignIn } from './sign-in.js';

/** A kind of agent. The runner calls `problem` and `equip`, and the holder calls `run`. */
export interface Program {
  /** What `yardmaster agent install` fetches. */
  release?: Package;
  signIn?: SignIn;
  /** Why it cannot be used on this machine, with the remedy. */
  problem(folder: RunnerFolder): string | undefined;
  equip(task: RoundTask, places: Places): Equipment;
  /** Leaves no process behind. An outcome stated with `finish`, or the signal's, overrides its own. */
  run(round: Round): Promise<Outcome>;
}

export interface Places {
  folder: RunnerFolder;
  /** The agent's HOME, which lasts as long as the card's worktree. */
  home: string;
  /** A path for a folder that goes with the attempt. */
  scratch: string;
}

/** How to start a program, and what it needs beyond what every job has. */
export interface Equipment extends Pick<Access, 'readable' | 'writable' | 'env'> {
  argv: string[];
  secrets?: string[];
}

export interface Round extends Omit<AgentPlan, 'tools'> {
  task: RoundTask;
  tools: RoundTools;
  mcp: { url: string; token: string };
  spool: Spool;
  masker: Masker;
  inbox: Inbox;
  requests: Requests;
  /** The round has to end now. */
  signal: AbortSignal;
  report: (change: Partial<Progress>) => void;
}
