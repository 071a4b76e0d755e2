/** No process, attempt or done card's worktree remains, and no process ended by itself. */
export function* nothingLeftOver({ processes, attempts, worktrees, cards, crashes }) {
  for (const { pid, command } of processes) yield `Process ${pid} still runs: ${command}`;
  for (const { runner, id } of attempts) yield `${runner} still has the attempt ${id}.`;
  const open = new Set(cards.filter(({ closeTime }) => !closeTime).map(({ key }) => key));
  for (const { runner, card } of worktrees) {
    if (!open.has(card)) yield `${runner} still has the worktree of ${card}.`;
  }
  for (const { name, how } of crashes) yield `${name} ended by itself, with ${how}.`;
}
