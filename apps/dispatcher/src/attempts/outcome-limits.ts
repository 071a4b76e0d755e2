import type { Outcome, TrialFindings } from '#contracts/dispatcher/v1/job';

const SUMMARY_BYTES = 16 * 1024;
const OUTPUT_TAIL_BYTES = 8 * 1024;
const SENTENCE_BYTES = 2 * 1024;
const MOST_NOTES = 10;
const MOST_FINDINGS = 20;
const MARK = '…';

/** Truncates what is too long. Refusing the report instead would lose the whole outcome. */
export function withinLimits(outcome: Outcome): Outcome {
  return {
    ...outcome,
    summary: keepStart(outcome.summary, SUMMARY_BYTES),
    outputTail: keepEnd(outcome.outputTail, OUTPUT_TAIL_BYTES),
    notes: outcome.notes.slice(0, MOST_NOTES).map(shortened),
    findings: outcome.findings && findingsWithinLimits(outcome.findings),
  };
}

function findingsWithinLimits(findings: TrialFindings): TrialFindings {
  return {
    ...findings,
    commit: shortened(findings.commit),
    leftovers: findings.leftovers.slice(0, MOST_FINDINGS).map(shortened),
    hiddenTools: findings.hiddenTools
      .slice(0, MOST_FINDINGS)
      .map(({ name, path }) => ({ name: shortened(name), path: shortened(path) })),
    checkoutProblems: findings.checkoutProblems.slice(0, MOST_FINDINGS).map(shortened),
  };
}

const shortened = (text: string) => keepStart(text, SENTENCE_BYTES);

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
