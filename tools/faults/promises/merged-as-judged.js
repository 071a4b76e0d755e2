/** The agents that the team preset has judge every story. */
const REVIEWERS = ['system-architect', 'security-agent', 'qa-agent', 'product-manager'];

/** Each step of a base branch is one card's work, once, as it was checked, reviewed and approved. */
export function* mergedAsJudged({ repositories, checks, runs, errands }) {
  for (const { key, landings, trees, preset, approves } of repositories) {
    const passed = checks.filter(({ result }) => result === 'passed');
    const green = new Set(passed.map(({ commit }) => trees[`${commit}:`]));
    const landed = new Set();
    for (const { commit, cards, forced } of landings) {
      const [card] = cards;
      const step = `${commit.slice(0, 8)} in ${key}`;
      if (forced) yield `${step} rewrote the base branch.`;
      if (!green.has(trees[`${commit}:`])) yield `${step} has files that no check passed.`;
      const errand = errands.find((each) => each.key === card);
      if (cards.length !== 1 || !errand) {
        yield `${step} is not one card's work, but changes: ${cards.join(', ') || 'nothing'}.`;
        continue;
      }
      if (landed.has(card)) yield `${step} merged ${card} a second time.`;
      landed.add(card);

      const work = trees[`${commit}:cards/${card}`];
      const namesIt = (judgement) => trees[`${judgement.commit}:cards/${card}`] === work;
      if (approves && !errand.approvals.some(namesIt)) {
        yield `${step} merged work of ${card} that no person approved.`;
      }
      const approvals = runs.filter(
        (run) => run.card === card && run.manner === 'well' && run.ended,
      );
      for (const reviewer of preset === 'team' ? REVIEWERS : []) {
        if (approvals.some((run) => run.role === reviewer && namesIt(run))) continue;
        yield `${step} merged work of ${card} that ${reviewer} did not approve.`;
      }
    }
  }
}
