import { Refusal } from '#refusal';

const LONGEST_NAME = 100;

/** A person's or a key's name. It is shown in histories and terminals, on one line. */
export function readName(text: string): string {
  const name = text.normalize().replace(/\s+/g, ' ').trim();
  if (name === '' || [...name].length > LONGEST_NAME || /[\p{Cc}\p{Bidi_Control}]/u.test(name)) {
    const sentence = `A name has 1 to ${LONGEST_NAME} characters and no control characters; give one that fits.`;
    throw new Refusal('INVALID_ARGUMENT', 'NAME', sentence);
  }
  return name;
}

/** The nearest thing to a text that is a name, with room left for a number. */
export function fittedName(text: string): string {
  const plain = text
    .normalize()
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim();
  return (
    [...plain]
      .slice(0, LONGEST_NAME - 10)
      .join('')
      .trim() || 'Unnamed'
  );
}
