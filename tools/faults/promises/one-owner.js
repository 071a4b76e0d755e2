import { roundsOf, successorOf } from './runs.js';

/** Once another agent has taken over, nothing that the earlier one does has any effect. */
export function* oneOwner({ runs, cards, repositories }) {
  const pushed = new Set(repositories.flatMap(({ pushedFiles }) => pushedFiles));
  for (const run of runs.filter(({ kind }) => kind === 'work')) {
    const next = successorOf(run, runs);
    if (!next) continue;
    const stale = `${run.id} on ${run.card}, which ${next.id} had replaced,`;
    for (const { path, time } of run.files) {
      if (time > next.began && pushed.has(path)) yield `${stale} got ${path} onto a branch.`;
    }
    if (run.ended > next.began && roundsOf(run, cards).length > 0) yield `${stale} ended a round.`;
    // An agent says this only after it has been replaced.
    const history = cards.find(({ key }) => key === run.card)?.history ?? [];
    if (history.some(({ text }) => text === `Said by ${run.id}`)) yield `${stale} made a comment.`;
  }
  for (const ref of repositories.flatMap(({ forcedPushes }) => forcedPushes)) {
    yield `A push to ${ref} overwrote a commit.`;
  }
}
