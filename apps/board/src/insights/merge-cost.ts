import type { MergeCost, MergeCosts } from '#contracts/board/v1/insight';
import type { Period } from '#period';
import type { CardHistory } from './histories.js';
import { byDay } from './stays.js';

export function mergeCostOf(period: Period, cards: CardHistory[]): MergeCost {
  const merged = cards.flatMap(({ entries, rounds }) => {
    const merges = entries.filter(({ what }) => what === 'pull_request.merged');
    const time = merges.at(-1)?.time ?? -Infinity;
    if (time < +period.start) return [];
    // The rounds that led to an earlier merge belong to that merge's period.
    const since = merges.findLast((merge) => merge.time < +period.start)?.time ?? -Infinity;
    const own = rounds.filter(({ start }) => start > since && start <= time);
    return {
      time,
      known: own.every(({ costUsd }) => costUsd !== null),
      usd: own.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0),
    };
  });
  return { total: costsOf(merged), daily: byDay(period, merged).map(costsOf) };
}

function costsOf(cards: { known: boolean; usd: number }[]): MergeCosts {
  const known = cards.filter((card) => card.known);
  const sum = known.reduce((all, { usd }) => all + usd, 0);
  return {
    cards: cards.length,
    cardsOfUnknownCost: cards.length - known.length,
    meanUsd: known.length > 0 ? sum / known.length : undefined,
  };
}
