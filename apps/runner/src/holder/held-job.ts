import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Activity,
  type Outcome,
  type Progress,
  type RefusedHost,
  Result,
} from '#contracts/dispatcher/v1/job';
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
import { launcherOf } from '../limits/job-cgroup.js';
import { LimitWatch } from '../limits/limit-watch.js';
import { Firewall } from '../network/firewall.js';
import type { JobNetwork } from '../network/job-network.js';
import { endOf, failure, lastLineOf, outcome, STOPPED } from '../outcomes.js';
import { Masker } from '../processes/masker.js';
import { Spool } from '../processes/spool.js';
import { loadAcp, runConfigured } from '../programs/configured-program.js';
import { Inbox } from '../programs/inbox.js';
import { BUILT_IN } from '../programs/programs.js';
import { Requests } from '../programs/requests.js';
import { RoundTools } from '../programs/round-tools.js';
import { StateFile } from '../state-file.js';
import { whenAborted } from '../signals.js';
import { Refusals } from './refusals.js';
import type { RunnerLink } from './runner-link.js';
import { sentenceOf, SetUp, type SetUpFailure } from './set-up.js';
import { runShell, type Surroundings } from './surroundings.js';
import { ToolServer } from './tool-server.js';

/** Some agent programs give up on a tool after a minute. */
const ADVICE_MS = 30_000;
/** A resolver waits five seconds for a name. */
const HOSTS_MS = 3000;
const QUOTED_BYTES = 4096;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs one job in the holder, from its install to its outcome on disk. */
export class HeldJob {
  /** When the job is stopped or times out, this is aborted with the outcome as its reason. */
  private readonly ending = new AbortController();
  private readonly masker: Masker;
  private readonly spool: Spool;
  private readonly inbox: Inbox;
  private readonly requests: Requests;
  private readonly state: StateFile<HolderState>;
  private readonly server = new ToolServer();
  private readonly refusals = new Refusals({
    notice: (notice) => this.spool.add({ notice }),
    tellAgent: (text) => this.takesMessages && this.inbox.addLocal(text),
    report: (refusedHosts) => this.report({ refusedHosts }),
  });
  private readonly limits: LimitWatch;
  private progress = STARTING;
  private environmentFailed?: boolean;

  constructor(
    private readonly spec: JobSpec,
    private readonly link: RunnerLink,
  ) {
    this.masker = new Masker([...spec.secrets, this.server.token]);
    this.spool = new Spool(join(spec.folder, SPOOL_FILE), this.masker, link.changed);
    this.inbox = new Inbox(spec.agent?.brief.lastMessage ?? 0);
    this.requests = new Requests(this.spool, this.masker, (requests) => this.report({ requests }), [
      ...(spec.agent?.brief.allowedActions ?? []),
    ]);
    this.state = new StateFile(join(spec.folder, STATE_FILE));
    this.limits = new LimitWatch(spec, {
      notice: (notice) => this.spool.add({ notice }),
      end: (imposed) => this.ending.abort(imposed),
    });
    link.on('stop', this.stop);
    link.on('messages', (messages) => this.inbox.add(messages.map(this.requests.resolve)));
  }

  readonly stop = (): void => this.ending.abort(STOPPED);

  /** Takes a line that the operator has typed in the tmux session. */
  readonly onTypedLine = (line: string): void => {
    if (!line.trim()) return;
    if (this.takesMessages) this.inbox.addLocal(`The operator of this machine writes:\n\n${line}`);
    else process.stdout.write('== This job is a command, which takes no messages.\n');
  };

  async run(network: Promise<JobNetwork>): Promise<void> {
    this.limitTime();
    const ran = await network.then((opened) => this.runIn(opened)).catch(failure);
    const imposed = this.ending.signal.reason as Outcome | undefined;
    const own = await this.limits.conclude(
      imposed ? { ...imposed, outputTail: ran.outputTail } : ran,
    );
    // A reviewer's rejection stands. An agent program is told of a refusal, and does not fail by it.
    const stands = this.server.tools && (this.takesMessages || own.result === Result.REJECTED);
    const result = this.server.tools?.stated ?? (stands ? own : this.refusals.explain(own));
    this.spool.flush();
    const progress = { ...this.progress, requests: [] };
    const { environmentFailed } = this;
    this.state.write({ progress, outcome: this.masker.mask(result), environmentFailed });
  }

  private get takesMessages(): boolean {
    const { agent } = this.spec;
    return agent !== undefined && agent.task.program !== 'command';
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

  private async runIn(network: JobNetwork): Promise<Outcome> {
    const { spec, spool, masker, refusals, limits, link } = this;
    const refresh = async () => {
      if (!link.isAttached) return undefined;
      return (await Promise.race([link.step({ name: 'hosts' }), sleep(HOSTS_MS, undefined)]))
        ?.hosts;
    };
    // A job could spell a secret in the name of a host.
    const onRefusal = (host: RefusedHost, quiet: boolean) => refusals.add(masker.mask(host), quiet);
    await network.connect(new Firewall(spec.network, { refresh, onRefusal }));
    network.limiter = spec.cgroup && launcherOf(spec.cgroup);
    const surroundings = { network, refusals, limits, spool, masker, signal: this.ending.signal };
    const setUp = new SetUp(spec, surroundings);
    return this.perform(setUp, surroundings).finally(() => setUp.undo());
  }

  private async perform(setUp: SetUp, surroundings: Surroundings): Promise<Outcome> {
    const { title, setUpFailure, hasWork, agent, recording, command, shell } = this.spec;
    const { network, signal } = surroundings;
    // An upgrade may replace the package while the job runs, so its modules are loaded now.
    const recorder = recording && (await import('../demos/record.js'));
    if (this.takesMessages) await loadAcp();
    const model =
      agent?.model && new (await import('../model/model-proxy.js')).ModelProxy(agent.model);

    const failed = await setUp.run();
    this.environmentFailed = failed && failed.step !== 'set-up';
    if (signal.aborted)
      return { ...STOPPED, outputTail: endOf(failed?.output ?? '', QUOTED_BYTES) };
    // If the card's own changes have broken set-up, only its agent can mend them.
    if (failed && !hasWork) return outcome(setUpFailure, sentenceOf(failed), failed.output);
    const problem = await this.afterSetUp(setUp);
    if (problem) return problem;

    if (agent) {
      const brief = {
        ...agent.brief,
        text: agent.brief.text + (failed ? this.warnOf(failed) : ''),
      };
      await this.server.listen(network);
      const entered = { ...agent, brief, confinement: network.enter(agent.confinement) };
      if (!model) return this.runAgent(entered, setUp, signal);
      await network.serve(agent.modelPort, model.server);
      return model.guard(signal, (ending) => this.runAgent(entered, setUp, ending));
    }
    this.report({ activity: Activity.RUNNING });
    if (recording && recorder) {
      const confinement = network.enter(recording.confinement);
      return recorder.record({ ...recording, confinement }, surroundings);
    }
    if (this.spec.installOnly) return outcome(Result.SUCCEEDED, 'The install is kept.');
    if (!command) return outcome(Result.SUCCEEDED, `There is no ${title}.`);
    const { exitCode, output } = await runShell(command, shell, surroundings);
    if (exitCode === 0) return outcome(Result.SUCCEEDED, `The ${title} passed.`, output);
    const sentence = `The ${title} exited with ${exitCode}${lastLineOf(output)}.`;
    return outcome(Result.REJECTED, sentence, output);
  }

  /** Returns a paragraph for the agent's brief. */
  private warnOf({ what, command, output }: SetUpFailure): string {
    this.spool.add({ notice: `${what}; the agent starts anyway, and is asked to mend that.` });
    return `\n\n${what}. If this card's changes are the cause, mend them; otherwise ask a person. The command and the end of its output:\n\n${command}\n\n${endOf(output, QUOTED_BYTES)}`;
  }

  /** Lets the runner look at the checkout, and returns an outcome if the job cannot go on. */
  private async afterSetUp({ report }: SetUp): Promise<Outcome | undefined> {
    if (!this.spec.waitsAfterSetUp) return undefined;
    this.spool.flush();
    const step = this.link.step({ name: 'set up', ...report });
    const result = await Promise.race([step, whenAborted(this.ending.signal)]);
    return result ? result.failure : STOPPED;
  }

  /** An agent can finish while the runner or the server is away; the push is checked regardless. */
  private async adviceBeforeFinish(keep: string[], { view }: SetUp): Promise<Advice[]> {
    if (!this.link.isAttached && keep.length === 0) return [];
    await view?.saveWork();
    const step = this.link.step({ name: 'finishing', keep });
    const result = await Promise.race([step, sleep(ADVICE_MS, undefined)]);
    return this.masker.mask(result?.advice ?? []);
  }

  private runAgent(agent: AgentSpec, setUp: SetUp, signal: AbortSignal): Promise<Outcome> {
    const { task } = agent;
    const tools = new RoundTools({
      review: task.kind === 'review',
      needsReport: agent.brief.needsReport,
      board: agent.tools,
      masker: this.masker,
      advise: task.kind === 'work' ? (keep) => this.adviceBeforeFinish(keep, setUp) : undefined,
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
      signal,
      report: (change) => this.report(change),
    });
  }

  private report(change: Partial<Progress>): void {
    this.progress = { ...this.progress, ...change };
    const { requests, activity: own } = this.progress;
    const activity = requests.length > 0 ? Activity.WAITING : own;
    this.state.write({ progress: { ...this.progress, activity } });
    this.link.changed();
    // The first report means that the agent has started. The last module can then load beside it.
    if (this.spec.agent) this.server.load().catch(() => undefined);
  }
}
