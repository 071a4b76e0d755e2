import { roundsOf, successorOf } from './runs.js';

/**
 * Every agent that was started gave its round its outcome. Only three things excuse one: Stop, a
 * full disk, and its runner being out of reach for a good part of a lease.
 */
export function* agentsOutlive({ runs, cards, errands, faults, leaseMs }) {
  const grave = faults.filter(
    ({ kind, from, until }) => kind === 'fillDisk' || until - from > leaseMs / 2,
  );
  for (const { key, triedToStop } of errands) {
    const own = runs.filter(({ card }) => card === key);
    const wasHit = (run) => {
      const replaced = successorOf(run, own)?.began ?? Infinity;
      return grave.some(
        ({ targets, from, until }) =>
          targets.includes(run.runner) && until > run.began && from < replaced,
      );
    };
    const wasted = own.filter((run) => roundsOf(run, cards).length === 0 && !wasHit(run));
    const rounds = cards.find((card) => card.key === key)?.rounds ?? [];
    const stopped = triedToStop ? rounds.filter(({ phase }) => phase === 'stopped').length : 0;
    if (wasted.length <= stopped) continue;
    const names = wasted.map(({ id, runner }) => `${id} on ${runner}`).join(' and ');
    yield `${key} lost the work of ${names}, though nothing had happened to the runner.`;
  }
}
