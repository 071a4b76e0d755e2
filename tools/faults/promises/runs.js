/** The rounds that took their outcome from this run of an agent, whose last words name it. */
export function roundsOf(run, cards) {
  const rounds = cards.find(({ key }) => key === run.card)?.rounds ?? [];
  return rounds.filter(
    ({ phase, summary }) => phase === 'finished' && summary.includes(`This was ${run.id}.`),
  );
}

/** The next run of the same agent on the same card. */
export function successorOf(run, runs) {
  const later = runs.slice(runs.indexOf(run) + 1);
  return later.find(({ card, role }) => card === run.card && role === run.role);
}
