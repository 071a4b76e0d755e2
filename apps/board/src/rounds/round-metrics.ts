import { counter, histogram } from '#telemetry/metrics';
import type { RoundEntity } from '../storage/round.entity.js';

const KINDS = ['work', 'read', 'review'];
const OUTCOMES = ['finished', 'rejected', 'no_outcome', 'failed', 'stopped'];

const rounds = counter('rounds_total', 'Rounds that ran and have ended.', ['kind', 'outcome']);
const duration = histogram(
  'round_duration_seconds',
  "From a round's first start to its end.",
  ['kind', 'outcome'],
  [10, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200],
);
const cost = counter('cost_usd_total', 'The cost that ended rounds reported.', ['kind']);
const tokens = counter('tokens_total', 'The tokens that ended rounds reported.', [
  'kind',
  'direction',
]);
const unreported = counter(
  'unknown_usage_rounds_total',
  'Ended rounds that did not report their cost, or their tokens.',
  ['kind', 'unknown'],
);

// Prometheus sees no increase in a series that begins above zero.
for (const kind of KINDS) {
  for (const outcome of OUTCOMES) {
    rounds.inc({ kind, outcome }, 0);
    duration.zero({ kind, outcome });
  }
  cost.inc({ kind }, 0);
  for (const direction of ['input', 'output']) tokens.inc({ kind, direction }, 0);
  for (const unknown of ['cost', 'tokens']) unreported.inc({ kind, unknown }, 0);
}

export function countRound(round: RoundEntity): void {
  const { kind, startedAt, endedAt, usage } = round;
  if (!startedAt || !endedAt) return;
  const labels = { kind, outcome: outcomeOf(round) };
  rounds.inc(labels);
  duration.observe(labels, Math.max(0, endedAt.getTime() - startedAt.getTime()) / 1000);

  // The agent program reports the cost, and a counter throws on a negative or infinite value.
  const usd = usage?.costUsd ?? NaN;
  if (Number.isFinite(usd) && usd >= 0) cost.inc({ kind }, usd);
  else unreported.inc({ kind, unknown: 'cost' });

  const { inputTokens, outputTokens } = usage ?? {};
  if (inputTokens) tokens.inc({ kind, direction: 'input' }, inputTokens);
  if (outputTokens) tokens.inc({ kind, direction: 'output' }, outputTokens);
  if ((inputTokens ?? outputTokens) === undefined) unreported.inc({ kind, unknown: 'tokens' });
}

function outcomeOf({ phase, verdict }: RoundEntity): string {
  if (verdict === 'reject') return 'rejected';
  return phase === 'ended' ? 'no_outcome' : phase;
}
