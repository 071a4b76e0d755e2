import type { SessionUpdate } from '@agentclientprotocol/sdk/unstable';
import { Activity } from '#contracts/dispatcher/v1/job';
import type { ProcessTree } from '../holder/process-tree.js';
import { SUMMARY_BYTES } from '../outcome.js';
import { type AcpProfile, AcpSession } from './acp.session.js';
import { transcribe } from './acp.transcript.js';
import { UsageMeter } from './acp.usage.js';
import type { Round } from './program.js';

const REMINDER =
  'You ended your turn without an outcome. Go on if there is work left, and call the `finish` tool when you are done.';

/** The turns of one round: the brief, messages as they come, and at most one reminder. */
export class AcpConversation {
  readonly session: AcpSession;
  /** The end of what the agent said in its latest turn. */
  said = '';
  private readonly meter: UsageMeter;
  private steering = Promise.resolve();
  /** A message that has been put into the turn, and that the agent may not have read yet. */
  private steered?: number;

  constructor(
    tree: ProcessTree,
    private readonly round: Round,
    profile: AcpProfile,
  ) {
    this.meter = new UsageMeter(round);
    this.session = new AcpSession(tree, profile, (update) => this.receive(update));
  }

  async hold(): Promise<void> {
    const { task, brief, spool, tools, inbox, signal, report } = this.round;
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
    let reminded = false;
    while (next !== undefined && !signal.aborted) {
      await this.turn(next);
      if (tools.stated || signal.aborted) return;
      const message = inbox.peek();
      if (message) {
        inbox.markSent(message.number);
        tools.asked = false;
        report({ heardMessage: message.number });
      }
      next = message?.text ?? (reminded || tools.asked ? undefined : REMINDER);
      reminded ||= !message;
    }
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

  private async steer(): Promise<void> {
    const { inbox, tools, spool } = this.round;
    const message = inbox.peek();
    if (!message || tools.stated || !(await this.session.steer(message.text))) return;
    inbox.markSent(message.number);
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
