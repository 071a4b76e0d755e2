import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Activity, type Outcome, type Progress, Result } from '#contracts/dispatcher/v1/job';
import {
  type Advice,
  type AgentSpec,
  GRACE_MS,
  type HolderState,
  type JobSpec,
  SPOOL_FILE,
  STARTING,
  STATE_FILE,
} from '../holder-protocol.js';
import { endOf, failure, lastLineOf, outcome, STOPPED } from '../outcomes.js';
import { Masker } from '../processes/masker.js';
import { type CommandResult, runCommand } from '../processes/run-command.js';
import { shell } from '../processes/shell.js';
import { Spool } from '../processes/spool.js';
import { loadAcp, runConfigured } from '../programs/configured-program.js';
import { Inbox } from '../programs/inbox.js';
import { BUILT_IN } from '../programs/programs.js';
import { Requests } from '../programs/requests.js';
import { RoundTools } from '../programs/round-tools.js';
import { StateFile } from '../state-file.js';
import { whenAborted } from '../signals.js';
import type { RunnerLink } from './runner-link.js';
import type { ToolServer } from './tool-server.js';

/** Some agent programs give up on a tool after a minute. */
const ADVICE_MS = 30_000;
const QUOTED_BYTES = 4096;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs one job in the holder, from its set-up command to its outcome on disk. */
export class HeldJob {
  /** When the job is stopped or times out, this is aborted with the outcome as its reason. */
  private readonly ending = new AbortController();
  private readonly masker: Masker;
  private readonly spool: Spool;
  private readonly inbox: Inbox;
  private readonly requests: Requests;
  private readonly state: StateFile<HolderState>;
  private progress = STARTING;

  constructor(
    private readonly spec: JobSpec,
    private readonly link: RunnerLink,
    private readonly server: ToolServer,
  ) {
    this.masker = new Masker([...spec.secrets, server.token]);
    this.spool = new Spool(join(spec.folder, SPOOL_FILE), this.masker, () => this.changed());
    this.inbox = new Inbox(spec.agent?.brief.lastMessage ?? 0);
    this.requests = new Requests(this.spool, this.masker, (requests) => this.report({ requests }), [
      ...(spec.agent?.brief.allowedActions ?? []),
    ]);
    this.state = new StateFile(join(spec.folder, STATE_FILE));
    link.on('stop', this.stop);
    link.on('messages', (messages) => this.inbox.add(messages.map(this.requests.resolve)));
  }

  readonly stop = (): void => this.ending.abort(STOPPED);

  /** Takes a line that the operator has typed in the tmux session. */
  readonly onTypedLine = (line: string): void => {
    if (!line.trim()) return;
    const { agent } = this.spec;
    if (agent && agent.task.program !== 'command') this.inbox.addTyped(line);
    else process.stdout.write('== This job is a command, which takes no messages.\n');
  };

  async run(): Promise<void> {
    this.limitTime();
    const ran = await this.perform().catch(failure);
    const imposed = this.ending.signal.reason as Outcome | undefined;
    const result =
      this.server.tools?.stated ?? (imposed ? { ...imposed, outputTail: ran.outputTail } : ran);
    this.spool.flush();
    const progress = { ...this.progress, requests: [] };
    this.state.write({ progress, outcome: this.masker.mask(result) });
  }

  private limitTime(): void {
    const { title, since, seconds, timeoutResult, timeoutRemedy } = this.spec;
    const limit = seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
    const sentence = `The ${title} did not end within its time limit of ${limit}; ${timeoutRemedy}.`;
    setTimeout(
      () => this.ending.abort(outcome(timeoutResult, sentence)),
      Math.min(Math.max(since + seconds * 1000 - Date.now(), 0), LONGEST_TIMER_MS),
    );
  }

  private async perform(): Promise<Outcome> {
    const { title, setupCommand, setUpFailure, hasWork, agent, recording, command } = this.spec;
    // An upgrade may replace the package while the job runs, so its modules are loaded now.
    const recorder = recording && (await import('../demos/record.js'));
    if (agent && agent.task.program !== 'command') await loadAcp();
    let warning = '';
    if (setupCommand) {
      const { exitCode, output } = await this.runShell('set-up', setupCommand);
      const failed = `The set-up command exited with ${exitCode}`;
      // If the card's own changes have broken set-up, only its agent can mend them.
      if ((exitCode !== 0 && !hasWork) || this.ending.signal.aborted) {
        const sentence = `${failed}${lastLineOf(output)}; make it pass in a fresh clone, or change it in the project's settings.`;
        return outcome(setUpFailure, sentence, output);
      }
      const problem = await this.afterSetUp();
      if (problem) return problem;
      if (exitCode !== 0) {
        this.spool.add({
          notice: `${failed}; the agent starts anyway, and is asked to mend that.`,
        });
        warning = `\n\n${failed}. If this card's changes are the cause, mend them; otherwise ask a person. The command and the end of its output:\n\n${setupCommand}\n\n${endOf(output, QUOTED_BYTES)}`;
      }
    }
    if (agent) {
      const brief = { ...agent.brief, text: agent.brief.text + warning };
      return this.runAgent({ ...agent, brief });
    }
    this.report({ activity: Activity.RUNNING });
    if (recording && recorder) {
      const { spool, masker } = this;
      return recorder.record(recording, { spool, masker, signal: this.ending.signal });
    }
    if (!command) return outcome(Result.SUCCEEDED, `There is no ${title}.`);
    const { exitCode, output } = await this.runShell(command.name, command.script);
    if (exitCode === 0) return outcome(Result.SUCCEEDED, `The ${title} passed.`, output);
    const sentence = `The ${title} exited with ${exitCode}${lastLineOf(output)}.`;
    return outcome(Result.REJECTED, sentence, output);
  }

  /** Lets the runner look at the checkout, and returns an outcome if the job cannot go on. */
  private async afterSetUp(): Promise<Outcome | undefined> {
    if (!this.spec.waitsAfterSetUp) return undefined;
    this.spool.flush();
    const step = this.link.step({ name: 'set up' });
    const result = await Promise.race([step, whenAborted(this.ending.signal)]);
    return result ? result.failure : STOPPED;
  }

  /** An agent can finish while the runner or the server is away; the push is checked regardless. */
  private async adviceBeforeFinish(keep: string[]): Promise<Advice[]> {
    if (!this.link.isAttached && keep.length === 0) return [];
    const step = this.link.step({ name: 'finishing', keep });
    const result = await Promise.race([step, sleep(ADVICE_MS, undefined)]);
    return this.masker.mask(result?.advice ?? []);
  }

  private async runShell(name: string, command: string): Promise<CommandResult> {
    this.spool.add({ notice: `Running the ${name} command: ${command}` });
    const surroundings = { spool: this.spool, signal: this.ending.signal };
    return this.masker.mask(await runCommand(shell(command), this.spec.shell, surroundings));
  }

  private runAgent(agent: AgentSpec): Promise<Outcome> {
    const { task } = agent;
    const tools = new RoundTools({
      review: task.kind === 'review',
      needsReport: agent.brief.needsReport,
      board: agent.tools,
      masker: this.masker,
      advise: task.kind === 'work' ? (keep) => this.adviceBeforeFinish(keep) : undefined,
      forward: (call) => this.link.call(call),
      // The stop is delayed, because an agent reports its usage only when its turn is over.
      onFinish: () => setTimeout(this.stop, GRACE_MS),
    });
    this.server.tools = tools;
    const program = BUILT_IN.get(task.program) ?? { run: runConfigured };
    return program.run({
      ...agent,
      tools,
      mcp: { url: this.server.url, token: this.server.token },
      spool: this.spool,
      masker: this.masker,
      inbox: this.inbox,
      requests: this.requests,
      signal: this.ending.signal,
      report: (change) => this.report(change),
    });
  }

  private report(change: Partial<Progress>): void {
    this.progress = { ...this.progress, ...change };
    const { requests, activity: own } = this.progress;
    const activity = requests.length > 0 ? Activity.WAITING : own;
    this.state.write({ progress: { ...this.progress, activity } });
    this.changed();
  }

  /** The first change means that the job is under way. The last module can then load beside it. */
  private changed(): void {
    this.link.changed();
    if (this.spec.agent) this.server.load().catch(() => undefined);
  }
}
