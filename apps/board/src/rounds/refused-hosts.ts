import type { JobStatus } from '#contracts/dispatcher/v1/job';
import { distinctHosts, type HostSettings, hostLabel, undecidedHosts } from '#job-environment';
import { listOf } from '#workflow';
import type { CardEntity } from '../storage/card.entity.js';
import type { RoundEntity } from '../storage/round.entity.js';

const MOST_OF_A_ROUND = 20;

/** Keeps the hosts that a round's attempts were refused, and returns a sentence on any that are new. */
export function noteRefusedHosts(card: CardEntity, round: RoundEntity, { progress }: JobStatus) {
  if (!progress?.refusedHosts.length) return undefined;
  const known = card.rounds.flatMap(({ refusedHosts }) => refusedHosts);
  const all = distinctHosts([...round.refusedHosts, ...progress.refusedHosts]);
  round.refusedHosts = all.slice(0, MOST_OF_A_ROUND);
  const added = round.refusedHosts.filter(({ entry }) => !known.some((old) => old.entry === entry));
  if (added.length === 0) return undefined;
  return `Was refused ${listOf(added.map(hostLabel))} in round ${round.number}.`;
}

/** An owner may decide before the round's end is reported. The round is then simply tried again. */
export function outcomeNow({ outcome }: JobStatus, round: RoundEntity, settings: HostSettings) {
  const isDecided = outcome?.hostRefused && !undecidedHosts(round.refusedHosts, settings).length;
  return isDecided ? { ...outcome, hostRefused: false, needsPerson: false } : outcome;
}
