const MOST_EDITS = 2;

/** Whether a variable's name is a setting's but for its case, its unit or a slip of the fingers. */
export function isSlipFor(setting: string, name: string): boolean {
  const bare = (text: string) => text.toUpperCase().replace(/_(MS|FILE)$/, '');
  return isWithin(MOST_EDITS, bare(setting), bare(name));
}

function isWithin(edits: number, one: string, other: string): boolean {
  if (one === other) return true;
  if (one[0] === other[0]) return isWithin(edits, one.slice(1), other.slice(1));
  if (edits === 0) return false;
  return (
    isWithin(edits - 1, one.slice(1), other) ||
    isWithin(edits - 1, one, other.slice(1)) ||
    isWithin(edits - 1, one.slice(1), other.slice(1))
  );
}
