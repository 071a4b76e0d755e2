import type { Outcome } from '#contracts/dispatcher/v1/job';

const SUMMARY_BYTES = 16 * 1024;
const OUTPUT_TAIL_BYTES = 8 * 1024;
const MARK = '…';

/** Cuts rather than refuses, since a refusal would lose the outcome with the excess. */
export function withinLimits(outcome: Outcome): Outcome {
  return {
    ...outcome,
    summary: keepStart(outcome.summary, SUMMARY_BYTES),
    outputTail: keepEnd(outcome.outputTail, OUTPUT_TAIL_BYTES),
  };
}

function keepStart(text: string, limit: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= limit) return text;
  let end = limit - Buffer.byteLength(MARK);
  while (isInsideCharacter(bytes, end)) end--;
  return bytes.toString('utf8', 0, end) + MARK;
}

function keepEnd(text: string, limit: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= limit) return text;
  let start = bytes.length - limit + Buffer.byteLength(MARK);
  while (isInsideCharacter(bytes, start)) start++;
  return MARK + bytes.toString('utf8', start);
}

const isInsideCharacter = (utf8: Buffer, at: number) => utf8.readUInt8(at) >> 6 === 0b10;
