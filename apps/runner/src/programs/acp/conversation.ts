import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import { Activity } from '#contracts/dispatcher/v1/job';
import { SUMMARY_BYTES } from '../../outcomes.js';
import type { ProcessTree } from '../../processes/process-tree.js';
import type { Round } from '../program.js';
import { approve } from './approval.js';
import { fillForm } from './form.js';
import { type AcpProfile, AcpSession } from './session.js';
import { transcribe } from './transcript.js';
import { UsageMeter } from './usage-meter.js';

const REMINDER =
  'You ended your turn without an outcome. Go on if there is work left, and call the `finish` tool (in a review, `verdict`) when you are done.';
const BACKGROUND_ENDED =
  'What you left running in the background has ended. Go on, and call the `finish` tool (in a review, `verdict`) when you are done.';

/** The agent gets this long to take in a reply before a message follows it. */
const REPLY_MS = 50;

/** The turns of one round: the brief, messages as they come, and at most one reminder. */
export class AcpConversation {
  readonly session: AcpSession;
  /** The end of what the agent said in its latest turn. */
  said = '';
  private readonly meter: UsageMeter;
  private readonly calls = new OpenCalls();
  /** This is set if the program counts its background commands itself. */
  private backgroundCommands?: number;
  private wake?: () => void;
  private reminded = false;
  private openRequests = 0;
  private steering = Promise.resolve();
  /** A message that has been put into the turn, and that the agent may not have read yet. */
  private steered?: number;

  constructor(
    tree: ProcessTree,
    private readonly round: Round,
    profile: AcpProfile,
  ) {
    round.signal.addEventListener('abort', () => this.wake?.());
    this.meter = new UsageMeter(round);
    this.session = new AcpSession(tree, profile, {
      onUpdate: (update) => this.receive(update),
      onBackground: (commands) => {
        this.backgroundCommands = commands;
        this.wake?.();
      },
      approve: async (call, withdrawn) => {
        const allowed = await this.asking(approve(this.calls.whole(call), round, withdrawn));
        // A denial's reason has to be with the agent before it decides what to do instead.
        if (!allowed && round.inbox.peek()?.text) this.interrupt();
        return allowed;
      },
      fill: (form, withdrawn) => this.asking(fillForm(form, round.requests, withdrawn)),
    });
  }

  async run(): Promise<void> {
    const { task, brief, spool, signal, report } = this.round;
    const resumed = await this.session.open(this.round);
    if (task.session && !resumed) {
      spool.add({
        notice: 'The earlier conversation is not on this runner, so the agent starts afresh.',
      });
    }
    report({
      activity: Activity.RUNNING,
      session: this.session.id,
      heardMessage: brief.lastMessage,
    });

    let next: string | undefined = brief.text;
    while (next !== undefined && !signal.aborted) {
      await this.turn(next);
      next = await this.nextPrompt();
    }
  }

  private async nextPrompt(): Promise<string | undefined> {
    const { tools, signal } = this.round;
    const busy = this.inBackground;
    if (busy && !tools.stated && !tools.asked) await this.awaitBackground();
    if (tools.stated || signal.aborted) return undefined;
    const message = this.takeMessage();
    if (message) return message;
    if (tools.asked) return undefined;
    if (busy) return BACKGROUND_ENDED;
    if (this.reminded) return undefined;
    this.reminded = true;
    return REMINDER;
  }

  private takeMessage(): string | undefined {
    const { inbox, tools, report } = this.round;
    const message = inbox.peek();
    if (!message) return undefined;
    inbox.markSent(message);
    if (message.text) tools.asked = false;
    report({ heardMessage: message.number });
    return message.text;
  }

  private get inBackground(): boolean {
    return (this.backgroundCommands ?? this.calls.runningCommands) > 0;
  }

  /** Waits until the agent's background commands have ended, or there is a message for it. */
  private async awaitBackground(): Promise<void> {
    const { inbox, signal, report } = this.round;
    report({ activity: Activity.BACKGROUND });
    inbox.onArrival = () => this.wake?.();
    while (this.inBackground && !inbox.peek()?.text && !signal.aborted) {
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    report({ activity: Activity.RUNNING });
  }

  private async turn(text: string): Promise<void> {
    const { spool, inbox } = this.round;
    this.said = '';
    spool.prompt(text);
    const response = this.session.prompt(text);
    inbox.onArrival = () => void (this.steering = this.steering.then(() => this.steer()));
    inbox.onArrival();
    const { usage } = await response.finally(() => (inbox.onArrival = undefined));
    if (usage) this.meter.countTurn(usage);
    await this.steering;
    this.confirmHeard();
  }

  /** Holds messages back during a request, since Claude Code would put them off until its turn is over. */
  private async asking<T>(reply: Promise<T>): Promise<T> {
    this.openRequests++;
    return reply.finally(() =>
      setTimeout(() => {
        this.openRequests--;
        this.round.inbox.onArrival?.();
      }, REPLY_MS),
    );
  }

  /** Ends the turn, so that the waiting messages begin the next. */
  private interrupt(): void {
    this.round.inbox.onArrival = undefined;
    this.session.cancel();
  }

  private async steer(): Promise<void> {
    const { inbox, tools, spool } = this.round;
    const message = inbox.peek();
    if (!message || tools.stated) return;
    if (!message.text) {
      if (this.steered === undefined) return void this.takeMessage();
      inbox.markSent(message);
      this.steered = message.number;
      return;
    }
    if (this.openRequests > 0 || !(await this.session.steer(message.text))) return;
    inbox.markSent(message);
    spool.prompt(message.text);
    tools.asked = false;
    this.steered = message.number;
  }

  /**
   * An agent reads a steered message after its next tool call. If that call is `finish`, the
   * message stays unheard, and the board starts another round for it.
   */
  private confirmHeard(): void {
    const { tools, signal, report } = this.round;
    if (this.steered === undefined || tools.stated || signal.aborted) return;
    report({ heardMessage: this.steered });
    this.steered = undefined;
  }

  private receive(update: SessionUpdate): void {
    transcribe(update, this.round);
    this.calls.receive(update);
    this.wake?.();
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.said = (this.said + update.content.text).slice(-2 * SUMMARY_BYTES);
    }
    if (update.sessionUpdate === 'tool_call_update' && update.status === 'completed') {
      this.confirmHeard();
    }
    if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD') {
      this.meter.countCost(this.session.id, update.cost.amount);
    }
  }
}

/** The tool calls that have begun and not ended. Each update gives only the fields that changed. */
class OpenCalls {
  private readonly calls = new Map<string, ToolCallUpdate>();

  receive(update: SessionUpdate): void {
    if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return;
    const ended = update.status === 'completed' || update.status === 'failed';
    if (ended) this.calls.delete(update.toolCallId);
    else this.calls.set(update.toolCallId, this.whole(update));
  }

  whole(update: ToolCallUpdate): ToolCallUpdate {
    const given = Object.entries(update).filter(([, value]) => (value ?? undefined) !== undefined);
    const { toolCallId } = update;
    return { ...this.calls.get(toolCallId), ...Object.fromEntries(given), toolCallId };
  }

  get runningCommands(): number {
    const all = [...this.calls.values()];
    return all.filter(({ kind, status }) => kind === 'execute' && status === 'in_progress').length;
  }
}
