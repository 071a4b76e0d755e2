import { ident, string, tokenize, tokenTypes as token, url } from 'css-tree';

/** Functions that take an address as a string. */
const FETCHING = /^(url|src|image|(-webkit-)?image-set)\($/i;

/** An address that needs no request: a fragment of the report, or an image or font as a data URL. */
export const isEmbedded = (address: string) => /^\s*(#|data:(image|font)\/)/i.test(address);

/**
 * Removes imports and remote addresses from a stylesheet or a value. It works on tokens and leaves
 * the rest unchanged, so that the author's later edits still find their text.
 */
export function cleanCss(source: string): string {
  // No text may close the style element that holds it.
  const css = source.replaceAll('</', String.raw`<\/`);
  const tokens: { type: number; text: string }[] = [];
  tokenize(css, (type, start, end) => void tokens.push({ type, text: css.slice(start, end) }));

  let cleaned = '';
  let droppingUpTo: number | undefined;
  for (const [index, { type, text }] of tokens.entries()) {
    if (droppingUpTo !== undefined) {
      if (type === droppingUpTo) droppingUpTo = undefined;
    } else if (type === token.AtKeyword && ident.decode(text).toLowerCase() === '@import') {
      cleaned += ' ';
      droppingUpTo = token.Semicolon;
    } else if (type === token.Function && FETCHING.test(ident.decode(text))) {
      const first = tokens
        .slice(index + 1, index + 3)
        .find((next) => next.type !== token.WhiteSpace);
      const embedded = first?.type === token.String && isEmbedded(string.decode(first.text));
      if (embedded && text.toLowerCase() === 'url(') {
        cleaned += text;
      } else {
        cleaned += ' none ';
        droppingUpTo = token.RightParenthesis;
      }
    } else {
      const remote = type === token.BadUrl || (type === token.Url && !isEmbedded(url.decode(text)));
      cleaned += remote ? ' none ' : text;
    }
  }
  return cleaned;
}
