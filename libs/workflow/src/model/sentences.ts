const SHOWN = 3;

/** "A", "A and B", "A, B, C and 4 more". */
export function listOf(names: string[], joiner = 'and'): string {
  const shown = names.length > SHOWN + 1 ? names.slice(0, SHOWN) : names.slice(0, -1);
  const last = names.length > SHOWN + 1 ? `${names.length - SHOWN} more` : (names.at(-1) ?? '');
  return shown.length > 0 ? `${shown.join(', ')} ${joiner} ${last}` : last;
}

export const keysOf = (cards: { key: string }[]) => listOf(cards.map(({ key }) => key));

/** This is long enough to quote a refused push with the remote's own words. */
const LONGEST_CAUSE = 1500;

/**
 * A runner ends its remedies like this. It is cut, since only the board knows if a retry is due.
 */
const RUN_AGAIN = /(?:[;,] (?:then |so )?| and )(?:run (?:the card|it) again|try again)$/;

/** The last line of what a round said, to be quoted inside a sentence that says what happens next. */
export function causeIn(summary: string): string {
  const line = summary.trim().split('\n').at(-1) ?? '';
  return [...line.replace(/\.$/, '').replace(RUN_AGAIN, '')].slice(0, LONGEST_CAUSE).join('');
}
