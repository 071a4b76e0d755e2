// Puts the text of odd.txt wherever an agent can: output, a file, a question, a finding, a report.
import { readFileSync, writeFileSync } from 'node:fs';
import { call } from '../../../libs/testing/src/call-tool.js';

const { YARDMASTER_CARD: card, YARDMASTER_ROUND_KIND: kind } = process.env;
const text = readFileSync('odd.txt', 'utf8');
const file = `<b data-injected>שלום ${'W'.repeat(90)}.txt`;

console.log(text);
if (card.endsWith('-2')) {
  await call('ask', { question: text, options: [text.split('\n').at(-1), 'No'] });
} else if (kind === 'read') {
  await call('attach_report', { html: '<h1>Plan</h1><p>Build it.</p>' });
} else if (kind === 'review') {
  const findings = [{ severity: 'nit', text, file, line: 1 }];
  await call('verdict', { decision: 'approve', summary: text, findings });
} else {
  writeFileSync(file, `${text}\n`);
}
