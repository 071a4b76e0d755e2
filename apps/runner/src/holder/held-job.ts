import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Activity,
  type Outcome,
  type Progress,
  Result,
  type RoundTask,
} from '#contracts/dispatcher/v1/job';
import { StateFile } from '../disk/state.file.js';
import { endOf, failure, lastWords, outcome, STOPPED } from '../outcome.js';
import { runConfigured } from '../programs/configured.program.js';
import { BUILT_IN } from '../programs/programs.js';
import { whenAborted } from '../when-aborted.js';
import {
  type Advice,
  type AgentPlan,
  GRACE_MS,
  type HolderState,
  type Plan,
  SPOOL_FILE,
  STARTING,
  STATE_FILE,
} from './holder.protocol.js';
import { Inbox } from './inbox.js';
import { Masker } from './masker.js';
import { Requests } from './requests.js';
import { RoundTools } from './round.tools.js';
import { type Ran, runCommand } from './run-command.js';
import type { RunnerLink } from './runner.link.js';
import { shell } from './shell.js';
import { Spool } from './spool.js';
import type { ToolServer } from './tool.server.js';

const ROUND_SECONDS = 2 * 60 * 60;
const CHECK_SECONDS = 45 * 60;
/** Some agent programs give up on a tool after a minute. */
const ADVICE_MS = 30_000;
const QUOTED_BYTES = 4096;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One round, check, recording or step of a release, from its set-up command to its outcome on disk. */
export class HeldJob {
  /** Aborted with the outcome of a job that is ended from outside. */
  private readonly ending = new AbortController();
  private readonly masker: Masker;
  private readonly spool: Spool;
  private readonly inbox: Inbox;
  private readonly requests: Requests;
  private readonly state: StateFile<HolderState>;
  private progress = STARTING;
  /** What a command's failure means: a check judges the work, while a round could not be done. */
  private readonly failing: Result;

  constructor(
    private readonly plan: Plan,
    private readonly link: RunnerLink,
    private readonly server: ToolServer,
  ) {
    this.masker = new Masker([...plan.secrets, server.token]);
    this.spool = new Spool(join(plan.folder, SPOOL_FILE), this.masker, link.changed);
    this.inbox = new Inbox(plan.agent?.brief.lastMessage ?? 0);
    this.requests = new Requests(this.spool, this.masker, (requests) => this.report({ requests }), [
      ...(plan.agent?.brief.allowedActions ?? []),
    ]);
    this.state = new StateFile(join(plan.folder, STATE_FILE));
    this.failing = plan.job.round ? Result.FAILED : Result.REJECTED;
    link.on('stop', this.stop);
    link.on('messages', (messages) => this.inbox.add(messages.map(this.requests.settle)));
  }

  readonly stop = (): void => this.ending.abort(STOPPED);

  /** Takes a line that the operator has typed in the tmux session. */
  readonly hear = (line: string): void => {
    if (!line.trim()) return;
    const { round } = this.plan.job;
    if (round && round.program !== 'command') this.inbox.addTyped(line);
    else process.stdout.write('== This job is a command, which takes no messages.\n');
  };

  async run(): Promise<void> {
    this.limitTime();
    const reached = await this.perform().catch(failure);
    const imposed = this.ending.signal.reason as Outcome | undefined;
    const result =
      this.server.tools?.stated ??
      (imposed ? { ...imposed, outputTail: reached.outputTail } : reached);
    this.spool.flush();
    const progress = { ...this.progress, requests: [] };
    this.state.write({ progress, outcome: this.masker.mask(result) });
  }

  private get commandName(): string {
    const { deploy, demo } = this.plan.job;
    if (demo) return 'recording';
    return deploy ? `${deploy.step} command` : 'check';
  }

  private limitTime(): void {
    const { job, since } = this.plan;
    const seconds = job.timeLimitSeconds || (job.check ? CHECK_SECONDS : ROUND_SECONDS);
    const limit = seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
    const sentence = job.round
      ? `The round did not end within its time limit of ${limit}; raise the limit or split the card.`
      : `The ${this.commandName} did not end within its time limit of ${limit}; find what hangs, or make it quicker.`;
    // Nobody knows how far a deploy had come when it was cut off.
    const result = job.deploy ? Result.FAILED : this.failing;
    setTimeout(
      () => this.ending.abort(outcome(result, sentence)),
      Math.min(Math.max(since + seconds * 1000 - Date.now(), 0), LONGEST_TIMER_MS),
    );
  }

  private async perform(): Promise<Outcome> {
    const { job, agent, recording, hasWork } = this.plan;
    const setup = (job.round ?? job.check ?? job.deploy ?? job.demo)?.setupCommand;
    let warning = '';
    if (setup) {
      const { exitCode, output } = await this.runShell('set-up', setup);
      // If the card's own changes have broken set-up, only its agent can mend them.
      if ((exitCode !== 0 && !hasWork) || this.ending.signal.aborted) {
        const sentence = `The set-up command exited with ${exitCode}${lastWords(output)}; make it pass in a fresh clone, or change it in the project's settings.`;
        return outcome(this.failing, sentence, output);
      }
      const problem = await this.afterSetUp();
      if (problem) return problem;
      if (exitCode !== 0) {
        const failed = `The set-up command exited with ${exitCode}`;
        this.spool.add({
          notice: `${failed}; the agent starts anyway, and is asked to mend that.`,
        });
        warning = `\n\n${failed}. If this card's changes are the cause, mend them; otherwise ask a person. The command and the end of its output:\n\n${setup}\n\n${endOf(output, QUOTED_BYTES)}`;
      }
    }
    if (job.round && agent) {
      const brief = { ...agent.brief, text: agent.brief.text + warning };
      return this.runAgent(job.round, { ...agent, brief });
    }
    this.report({ activity: Activity.RUNNING });
    if (job.demo && recording) {
      // Loaded late, since every other holder starts sooner without it.
      const { record } = await import('../demos/record.js');
      const { spool, masker } = this;
      return record(job.demo, recording, { spool, masker, signal: this.ending.signal });
    }
    if (job.check && !job.check.command) return outcome(Result.SUCCEEDED, 'There is no check.');
    const name = job.deploy?.step ?? 'check';
    const { exitCode, output } = await this.runShell(
      name,
      (job.check ?? job.deploy)?.command ?? '',
    );
    const subject = `The ${this.commandName}`;
    return exitCode === 0
      ? outcome(Result.SUCCEEDED, `${subject} passed.`, output)
      : outcome(Result.REJECTED, `${subject} exited with ${exitCode}${lastWords(output)}.`, output);
  }

  /** Only what the runner has seen before the agent starts can be told from the agent's work. */
  private async afterSetUp(): Promise<Outcome | undefined> {
    const { worktree, round, check } = this.plan.job;
    if (!(worktree && round?.kind === 'work') && !check?.trial) return undefined;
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

  private async runShell(name: string, command: string): Promise<Ran> {
    this.spool.add({ notice: `Running the ${name} command: ${command}` });
    const surroundings = { spool: this.spool, signal: this.ending.signal };
    return this.masker.mask(await runCommand(shell(command), this.plan.shell, surroundings));
  }

  private runAgent(task: RoundTask, agent: AgentPlan): Promise<Outcome> {
    const tools = new RoundTools({
      review: task.kind === 'review',
      needsReport: agent.brief.needsReport,
      board: agent.tools,
      masker: this.masker,
      advise: task.kind === 'work' ? (keep) => this.adviceBeforeFinish(keep) : undefined,
      forward: (call) => this.link.call(call),
      // An agent tells what it has used only when its turn is over.
      onFinish: () => setTimeout(this.stop, GRACE_MS),
    });
    this.server.tools = tools;
    const program = BUILT_IN.get(task.program) ?? { run: runConfigured };
    return program.run({
      ...agent,
      task,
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
    this.link.changed();
  }
}
