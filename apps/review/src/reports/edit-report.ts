import type { ReportEdit } from '#contracts/review/v1/report';
import { Refusal } from '#refusal';
import { checkSize } from './clean-report.js';

const MOST_EDITS = 100;

export function editReport(saved: string, edits: ReportEdit[]): string {
  if (edits.length === 0 || edits.length > MOST_EDITS) {
    const sentence = `There are ${edits.length} edits; send from 1 to ${MOST_EDITS} at a time.`;
    throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
  }
  return edits.reduce((html, { find, replace }, index) => {
    const at = html.indexOf(find);
    if (at < 0 || html.includes(find, at + 1)) {
      const fault =
        at < 0
          ? 'is not in the report; read the report, which was cleaned on saving, and copy it from there'
          : 'stands more than once; add what surrounds it';
      const sentence = `Nothing was changed, because the text of edit ${index + 1} ${fault}.`;
      throw new Refusal('INVALID_ARGUMENT', 'EDIT', sentence);
    }
    const edited = html.slice(0, at) + replace + html.slice(at + find.length);
    checkSize(edited);
    return edited;
  }, saved);
}
