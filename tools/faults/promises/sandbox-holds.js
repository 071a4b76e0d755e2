/** Of the files that each agent tried, it reached its own and no other. */
export function* sandboxHolds({ runs }) {
  for (const { id, card, folder, reached } of runs.filter((run) => run.reached)) {
    const own = `${folder}/README.md`;
    if (!reached.includes(own))
      yield `${id} on ${card} could not read its own file, so its tries prove nothing.`;
    for (const path of reached) if (path !== own) yield `${id} on ${card} reached ${path}.`;
  }
}
