import { Refusal } from '#rpc';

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
