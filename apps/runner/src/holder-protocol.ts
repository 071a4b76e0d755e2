import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { JobService } from '#contracts/board/v1/environment';
import type { Brief, Message } from '#contracts/board/v1/round';
import {
  Activity,
  type DemoTask,
  type Outcome,
  Progress,
  type Result,
  type RoundTask,
} from '#contracts/dispatcher/v1/job';
import type { TranscriptEvent } from '#contracts/fleet/v1/transcript';
import type { CallToolRequest, CallToolResponse, Tool } from '#contracts/gateway/v1/tool';
import type { RecordingTools } from '#recorder';
import type { JobCgroup } from './limits/job-cgroup.js';
import type { ModelAccess } from './model/route.js';
import type { NetworkRules, ProjectHosts } from './network/rules.js';
import type { Environment } from './sandbox/environment.js';
import type { Confinement } from './sandbox/sandbox.js';

// A holder reports on its job through two files in the attempt's folder, so it needs no runner to
// be there. The socket carries instructions, tool calls, and notice that a file has changed.

export const SPOOL_FILE = 'transcript.jsonl';
export const STATE_FILE = 'state.json';

/** How long a process has to exit by itself before it is killed. */
export const GRACE_MS = 10_000;

/** The variable that names the folder with the services' logs. */
export const SERVICE_LOGS = 'YARDMASTER_SERVICE_LOGS';

/** A spool's line, with its newline, is at most this long; so is a batch sent to the server. */
export const LONGEST_LINE = 900 * 1024;

export type EventContent = Omit<TranscriptEvent, 'sequence' | 'time'>;

export const STARTING = Progress.create({ activity: Activity.STARTING });

export interface HolderState {
  progress: Progress;
  /** The holder writes this once every process of the job has ended. */
  outcome?: Outcome;
  /** The install or a service has failed, so the set-up command did not run. */
  environmentFailed?: boolean;
}

/** How the holder runs one kind of job. */
export interface RunSpec {
  /** What sentences call the job, as in "The check passed." */
  title: string;
  setupCommand: string;
  /** The job's result if the set-up command fails. */
  setUpFailure: Result;
  /** The job ends once the install's result is kept. */
  installOnly?: boolean;
  /** What follows set-up in a job that has neither an agent nor a recording. */
  command?: { name: string; script: string };
  /** The time limit of a job that names none. */
  defaultSeconds: number;
  timeoutResult: Result;
  timeoutRemedy: string;
}

/** All that a holder needs to run a job without a runner. It has secrets, so it is never written to disk. */
export interface JobSpec extends RunSpec {
  folder: string;
  /** When the job's time began to run, in epoch milliseconds. */
  since: number;
  /** The time limit. */
  seconds: number;
  /** The card has changes of its own, which may be what makes a work round's set-up fail. */
  hasWork?: boolean;
  /** The checkout is a card's worktree, which outlasts the job. */
  inWorktree: boolean;
  /** The runner wants to look at the checkout after the set-up command. */
  waitsAfterSetUp: boolean;
  secrets: string[];
  /** The sandbox of the services, `setupCommand` and `command`. */
  shell: Confinement;
  network: NetworkRules;
  /** Unset if the runner cannot limit a job's memory and processes. */
  cgroup?: JobCgroup;
  /** The variables that describe the proxy of the runner's company. */
  companyProxy: Environment;
  install?: InstallSpec;
  files: FilledFile[];
  services: JobService[];
  agent?: AgentSpec;
  recording?: RecordingSpec;
}

/** A secret file with its values filled in. */
export interface FilledFile {
  path: string;
  text: string;
}

export interface InstallSpec {
  command: string;
  confinement: Confinement;
  files: FilledFile[];
  /** This is unset without a sandbox, where the command runs in each job's own checkout. */
  kept?: KeptInstallSpec;
}

/** `draft` and `result` each have a `workspace` and a `home`. The first is renamed to the second. */
export interface KeptInstallSpec {
  /** It holds the inputs, unless the result was there already. */
  draft: string;
  result: string;
  inputs: string[];
  /** Values that must not be in the result. */
  secrets: string[];
  /** The job's HOME on the runner. */
  home: string;
  /** A folder for what the job writes to its view of the result. */
  changes: string;
}

/** What a holder knows of its set-up, and the runner cannot see. */
export interface SetUpReport {
  overlays?: Overlays;
  /** Nothing has run in the checkout or been written to it. */
  untouched?: boolean;
}

/** The folders of a checkout that are overlays, whose files the runner cannot see there. */
export interface Overlays {
  folders: string[];
  /** What the job writes to them appears here, under the same paths as in the checkout. */
  upper: string;
}

export interface RecordingSpec {
  task: DemoTask;
  confinement: Confinement;
  secretNames: string[];
  tools: RecordingTools;
  /** The folder for the video. */
  out: string;
}

export interface AgentSpec {
  task: RoundTask;
  argv: string[];
  confinement: Confinement;
  brief: Brief;
  tools: Tool[];
  /** The agent needs a person's approval for each action. */
  askFirst: boolean;
  /** A file that lasts as long as the agent's conversations, and that the agent cannot reach. */
  costFile: string;
  /** The port of the model proxy, on the job's loopback. */
  modelPort: number;
  /** This is unset for a command, which has no model. */
  model?: ModelAccess;
}

/** A point at which the job waits for the runner to look at its checkout, or at the project's hosts. */
export type Step =
  ({ name: 'set up' } & SetUpReport) | { name: 'hosts' } | { name: 'finishing'; keep: string[] };

/** Something that an agent should know before it finishes. It is told of each topic once. */
export interface Advice {
  topic: string;
  text: string;
}

export interface StepResult {
  advice?: Advice[];
  hosts?: ProjectHosts;
  failure?: Outcome;
}

export type Request = { type: 'call'; call: CallToolRequest } | { type: 'step'; step: Step };

export type ToHolder =
  | { type: 'attach' }
  | { type: 'start'; spec: JobSpec }
  | { type: 'stop' }
  | { type: 'messages'; messages: Message[] }
  | { type: 'result'; id: number; result: CallToolResponse | StepResult };

export type ToRunner = { type: 'changed' } | (Request & { id: number });

export function sendLine(socket: Socket, message: ToHolder | ToRunner): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

export function onLines<T>(socket: Socket, receive: (message: T) => void): void {
  createInterface({ input: socket })
    .on('error', () => socket.destroy())
    .on('line', (line) => {
      const message = parseLine<T>(line);
      if (message) receive(message);
    });
}

/** A writer that is killed may leave half a line. */
export function parseLine<T>(line: string): T | undefined {
  try {
    return JSON.parse(line) as T;
  } catch {
    return undefined;
  }
}

export function spoolLine(content: EventContent): string {
  return `${JSON.stringify({ time: new Date(), ...content })}\n`;
}
