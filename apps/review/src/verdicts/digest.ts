import type { Finding, SubmitVerdictRequest } from '#contracts/review/v1/verdict';

/** A round's summary holds 16 KiB. This leaves room for the note that says it was cut. */
const DIGEST_BYTES = 15 * 1024;
const CUT = '…\n\nThis is cut short; the tool `read_findings` gives all of it.';

/** Renders a verdict as Markdown for the next round's brief, with blocking items before nits. */
export function digestOf({ summary, findings, criteria }: SubmitVerdictRequest): string {
  const found = (wanted: string, label: string) =>
    findings
      .filter(({ severity }) => severity === wanted)
      .map((finding) => `${label}${placeOf(finding)}: ${finding.text}`);
  const unmet = criteria
    .filter(({ met }) => !met)
    .map(({ criterion, reason }) => `Not met, "${criterion}": ${reason}`);
  const items = [...found('blocking', 'Blocking'), ...unmet, ...found('nit', 'Nit')];
  const list = items.map((item) => `- ${item.trim().replaceAll('\n', '\n  ')}`).join('\n');
  const digest = `${summary}\n\n${list}`.trim();
  const { read } = new TextEncoder().encodeInto(digest, new Uint8Array(DIGEST_BYTES));
  return read < digest.length ? digest.slice(0, read) + CUT : digest;
}

function placeOf({ file, line }: Finding): string {
  return file ? `, ${file}${line ? `:${line}` : ''}` : '';
}
