import { Refusal } from '#refusal';

const LONGEST_NAME = 100;

/** Validates a name, which must fit on one line in histories and terminals. */
export function readName(text: string): string {
  const name = text.normalize().replace(/\s+/g, ' ').trim();
  if (name === '' || [...name].length > LONGEST_NAME || /[\p{Cc}\p{Bidi_Control}]/u.test(name)) {
    const sentence = `A name has 1 to ${LONGEST_NAME} characters and no control characters; give one that fits.`;
    throw new Refusal('INVALID_ARGUMENT', 'NAME', sentence);
  }
  return name;
}

/** Turns any text into a valid name, leaving room for a number such as " (2)". */
export function toValidName(text: string): string {
  const plain = text.normalize().replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ');
  const characters = [...plain.trim()].slice(0, LONGEST_NAME - 10);
  return characters.join('').trim() || 'Unnamed';
}
