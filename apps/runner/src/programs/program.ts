import type { Outcome, Progress, RoundTask } from '#contracts/dispatcher/v1/job';
import type { RunnerFolder } from '../disk/runner-folder.js';
import type { AgentSpec } from '../holder-protocol.js';
import type { Masker } from '../processes/masker.js';
import type { Spool } from '../processes/spool.js';
import type { Environment } from '../sandbox/environment.js';
import type { Access } from '../sandbox/sandbox.js';
import type { SignIn } from '../sign-ins/sign-in.js';
import type { Inbox } from './inbox.js';
import type { Package } from './package.js';
import type { Requests } from './requests.js';
import type { RoundTools } from './round-tools.js';

/** What every agent is told once in a conversation, beside its briefs. */
export const GUIDANCE = [
  'You work unattended for a Yardmaster board, and nobody reads your replies as you write them.',
  'Read CLAUDE.md and AGENTS.md first, where the repository has them.',
  'Stay on the present branch and do not push: your commits are pushed for you.',
  'End the round with the `finish` tool of the yardmaster MCP server, or a review with its `verdict` tool.',
].join(' ');

/** A kind of agent. The runner calls `problem` and `prepare`, and the holder calls `run`. */
export interface Program {
  /** What `yardmaster agent install` fetches. */
  release?: Package;
  signIn?: SignIn;
  /** The sentence for a runner that has no sign-in for it, with the remedy. */
  notSignedIn?: string;
  /** Why it cannot be used on this machine, with the remedy. */
  problem(folder: RunnerFolder): string | undefined;
  /** `modelVariables` lead the program to its model proxy, and are added to what this returns. */
  prepare(task: RoundTask, places: ProgramPaths, modelVariables: Environment): ProgramCommand;
  /** This leaves no process behind. An outcome from `finish`, or from the signal, overrides its result. */
  run(round: Round): Promise<Outcome>;
}

export interface ProgramPaths {
  folder: RunnerFolder;
  /** The agent's HOME, which lasts as long as the card's worktree. */
  home: string;
  /** The path for a folder that is removed with the attempt. */
  scratch: string;
  /** Where the job finds its model proxy. */
  modelUrl: string;
}

/** How to start a program, and what it needs beyond what every job has. */
export interface ProgramCommand extends Pick<Access, 'readable' | 'writable' | 'env'> {
  argv: string[];
  secrets?: string[];
  /** Hosts that the program needs beside its model. */
  allowedHosts?: string[];
  /** Hosts that the program tries by itself, and whose refusal is no news to anybody. */
  deniedHosts?: string[];
}

export interface Round extends Omit<AgentSpec, 'tools'> {
  tools: RoundTools;
  mcp: { url: string; token: string };
  spool: Spool;
  masker: Masker;
  inbox: Inbox;
  requests: Requests;
  /** This is aborted when the round has to end. */
  signal: AbortSignal;
  report: (change: Partial<Progress>) => void;
}
