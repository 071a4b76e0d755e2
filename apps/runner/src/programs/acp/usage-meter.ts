import type { Usage as TurnUsage } from '@agentclientprotocol/sdk/unstable';
import type { Usage } from '#contracts/dispatcher/v1/job';
import { StateFile } from '../../state-file.js';
import type { Round } from '../program.js';

/** Adds up what one round has used. */
export class UsageMeter {
  private usage: Usage = {};
  /** What each conversation had cost when a round last saw it. */
  private readonly totals: StateFile<Record<string, number>>;
  private readonly before: Record<string, number>;

  constructor(private readonly round: Round) {
    this.totals = new StateFile(round.costFile);
    this.before = this.totals.read() ?? {};
  }

  countTurn(turn: TurnUsage): void {
    if (turn.totalTokens === 0) return;
    const input = turn.inputTokens + (turn.cachedReadTokens ?? 0) + (turn.cachedWriteTokens ?? 0);
    this.report({
      inputTokens: (this.usage.inputTokens ?? 0) + input,
      outputTokens: (this.usage.outputTokens ?? 0) + turn.outputTokens,
    });
  }

  /** An agent reports the cost of its whole conversation, earlier rounds included. */
  countCost(session: string, total: number): void {
    if (total === 0) return;
    this.totals.write({ ...this.totals.read(), [session]: total });
    const costUsd = total - (this.before[session] ?? 0);
    if (costUsd > 0) this.report({ costUsd });
  }

  private report(change: Usage): void {
    this.usage = { ...this.usage, ...change };
    this.round.report({ usage: this.usage });
  }
}
