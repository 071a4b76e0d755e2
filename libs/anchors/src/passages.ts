/** Names a passage by what it says and what surrounds it, so that it outlives edits elsewhere. */
export interface Anchor {
  quote: string;
  /**
   * The text before the quote, without white space. It is empty if it does not make the quote
   * unique.
   */
  prefix: string;
  /** The text after the quote, in the same form. */
  suffix: string;
  /** The quote also occurred elsewhere, so it cannot identify the passage by itself. */
  repeated: boolean;
}

/** Offsets in a text; the end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

const CONTEXT_LENGTHS = [16, 64, 256, 1024];
/**
 * Extra context beyond what tells equal passages apart, so that no edit makes them alike by chance.
 */
const MARGIN = 32;
export const LONGEST_CONTEXT = Math.max(...CONTEXT_LENGTHS) + MARGIN;

/** This marks both ends of the text, so that "nothing comes before" is a context like any other. */
const EDGE = '\u0003';

const withoutSpace = (text: string) => text.replace(/\s+/g, '');

/** Drops half a surrogate pair at either end, which would not survive being sent as UTF-8. */
const whole = (text: string) => text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');

/**
 * Makes and finds anchors in one text. White space is ignored: it changes whenever markup is
 * indented anew, and no two ways of taking the text out of HTML agree on it.
 */
export class Passages {
  private readonly dense: string;
  /** For each character of `dense`, its offset in the text. */
  private readonly offsets = [-1];

  constructor(private readonly text: string) {
    this.dense = EDGE + withoutSpace(text) + EDGE;
    for (const { 0: word, index } of text.matchAll(/\S+/g)) {
      for (let at = 0; at < word.length; at++) this.offsets.push(index + at);
    }
  }

  /** Returns undefined for a blank span, or for one whose context does not tell it from another. */
  anchorOf({ start, end }: Span): Anchor | undefined {
    const quote = this.text.slice(start, end).trim().replace(/\s+/g, ' ');
    const core = withoutSpace(quote);
    if (!core) return undefined;
    const from = this.offsets.findIndex((offset) => offset >= start);
    const to = from + core.length;
    const before = (length: number) => whole(this.dense.slice(Math.max(0, from - length), from));
    const after = (length: number) => whole(this.dense.slice(to, to + length));
    const back = CONTEXT_LENGTHS.find((length) => this.only(before(length) + core) !== undefined);
    const forth = CONTEXT_LENGTHS.find((length) => this.only(core + after(length)) !== undefined);
    if (!back && !forth) return undefined;
    return {
      quote,
      prefix: back ? before(back + MARGIN) : '',
      suffix: forth ? after(forth + MARGIN) : '',
      repeated: this.only(core) === undefined,
    };
  }

  /** Returns nothing if the passage is gone, or if there is doubt about which one it is. */
  find({ quote, prefix, suffix, repeated }: Anchor): Span | undefined {
    const core = withoutSpace(quote);
    const between = (before: string, after: string) => {
      const at = this.only(before + core + after);
      return at === undefined ? [] : [at + before.length];
    };
    const bySides = () => [
      ...(prefix ? between(prefix, '') : []),
      ...(suffix ? between('', suffix) : []),
    ];
    const evidence = [
      () => between(prefix, suffix),
      bySides,
      () => (repeated ? [] : between('', '')),
    ];
    for (const places of evidence) {
      const [from, rival] = places();
      if (from === undefined) continue;
      const [start, last] = [this.offsets[from], this.offsets[from + core.length - 1]];
      if (rival !== undefined || start === undefined || last === undefined) return undefined;
      return { start, end: last + 1 };
    }
    return undefined;
  }

  private only(needle: string): number | undefined {
    const at = this.dense.indexOf(needle);
    return at >= 0 && !this.dense.includes(needle, at + 1) ? at : undefined;
  }
}
