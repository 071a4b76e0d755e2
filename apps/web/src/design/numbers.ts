// A number is typed as text and read here. An input that filters keys would turn "1,000" into 1, or
// "1.5" into 15, and say nothing.

/** In one country "1,000" is a thousand and "1.000" is one, and in the next it is the reverse. */
const GROUPED = /^[1-9]\d{0,2}([\s.,'’_]\d{3})+$/;

/** Returns undefined for an empty field. A comma counts as a decimal point. */
export const numberIn = (text: string) =>
  text.trim() === '' ? undefined : Number(text.replace(',', '.'));

export const textOf = (number: number | undefined) =>
  number?.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 }) ?? '';

interface Range {
  whole?: boolean;
  least?: number;
  most?: number;
  required?: boolean;
}

/**
 * Returns a validator, which says why a text is not a number in this range, or returns undefined.
 */
export function numberCheck({ whole, least = 0, most, required }: Range = {}) {
  return (typed: string) => {
    const text = typed.trim();
    if (text === '' && !required) return undefined;
    if (GROUPED.test(text)) {
      return `"${text}" can be misread; for thousands write ${text.replace(/\D/g, '')}, with no separator.`;
    }
    const number = (whole ? /^\d+$/ : /^\d*[.,]?\d*$/).test(text) ? numberIn(text) : undefined;
    if (number !== undefined && number >= least && number <= (most ?? Number.MAX_SAFE_INTEGER)) {
      return undefined;
    }
    const range = most === undefined ? `from ${least} up` : `from ${least} to ${most}`;
    return `Write a ${whole ? 'whole number' : 'number'} ${range}, in plain digits.`;
  };
}
