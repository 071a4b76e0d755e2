/** Whether a reason for waiting is true, by what the client did to the card. */
const IS_TRUE = {
  stopped: ({ triedToStop }) => triedToStop,
  tag: ({ tags }, message) => tags.some((tag) => message.includes(tag)),
};

/** Every card is done and merged, or says truly why not; and on its way it was never silent. */
export function* noSilentWaiting({ errands, cards, repositories }) {
  const landed = new Set(
    repositories.flatMap(({ landings }) => landings.flatMap(({ cards }) => cards)),
  );
  for (const errand of errands) {
    const { key, lastColumn, silences } = errand;
    const { column, waiting } = cards.find((card) => card.key === key) ?? {};
    if (silences.length > 0)
      yield `${key} stood in ${silences[0].column} with no round and no reason.`;
    if (column === lastColumn) {
      if (!landed.has(key)) yield `${key} is done, and its work is not on the base branch.`;
    } else if (landed.has(key)) yield `${key} has merged, and still stands in ${column}.`;
    else if (!IS_TRUE[waiting?.reason]?.(errand, waiting.message)) {
      yield `${key} stands in ${column}, and says: ${waiting?.message ?? 'nothing'}`;
    }
  }
}
