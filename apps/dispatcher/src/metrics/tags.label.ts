/** Anybody can make up tags, and each set of them is a series. */
const MOST_SETS = 100;

/** Makes labels of sets of tags. Once it has seen its fill, any new set is "(other)". */
export function tagsLabeller(): (tags: string[]) => string {
  const seen = new Set(['']);
  return (tags) => {
    const label = [...new Set(tags)].sort().join(',');
    if (seen.size < MOST_SETS) seen.add(label);
    return seen.has(label) ? label : '(other)';
  };
}
