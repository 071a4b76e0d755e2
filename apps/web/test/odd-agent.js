// Puts the text of odd.txt wherever an agent can: output, a file, a question, a finding, a report.
import { readFileSync, writeFileSync } from 'node:fs';

const { YARDMASTER_CARD: card, YARDMASTER_ROUND_KIND: kind } = process.env;
const text = readFileSync('odd.txt', 'utf8');
const file = `<b data-injected>שלום ${'W'.repeat(90)}.txt`;

async function call(name, input) {
  const response = await fetch(process.env.YARDMASTER_MCP_URL, {
    method: 'POST',
    headers: { authorization: `Bearer ${process.env.YARDMASTER_MCP_TOKEN}` },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name, arguments: input },
    }),
  });
  const { result } = await response.json();
  if (result.isError) throw new Error(result.content[0].text);
}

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
