// This script agent takes every role of every preset, as agent/week.json says. It leaves writing
// code to the sample project's own agent.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { call } from '../../libs/testing/src/call-tool.js';

const { YARDMASTER_CARD: key = '', YARDMASTER_ROUND_KIND: kind } = process.env;
const DAY_MS = 86_400_000;

const brief = readFileSync(0, 'utf8');
const [, role] = /^# Your role: (.+)/.exec(brief) ?? [];
/** @type {unknown} */
const week = JSON.parse(readFileSync('agent/week.json', 'utf8'));
const cards = /** @type {Partial<import('./cards.js').CardScript>[]} */ (week);
const card = cards.find(({ title }) => brief.includes(`# ${key}: ${title}\n`)) ?? {};
const wish = `wishes/${key.toLowerCase()}.txt`;

async function workOn() {
  for (const step of card.works ?? []) console.log(step);
  await sleep(DAY_MS);
}

async function read() {
  if (card.report) await call('attach_report', { html: card.report });
  for (const title of card.children ?? []) await call('file_card', { title, parent: key });
  console.log('Read the card and the code that it concerns.');
}

async function review() {
  const objects = card.objects && role === 'system-architect';
  if (objects && !readFileSync(wish, 'utf8').includes('Revised')) {
    const findings = [{ severity: 'blocking', text: card.objects, file: wish, line: 1 }];
    await call('verdict', { decision: 'reject', summary: 'One case is missing.', findings });
  } else {
    console.log('Nothing to object to.');
  }
}

function work() {
  if (brief.includes('## Findings')) {
    appendFileSync(wish, 'Revised after review.\n');
    return console.log('Covered the case that the review found.');
  }
  execFileSync(process.execPath, ['agent/agent.js'], {
    input: brief,
    stdio: ['pipe', 'inherit', 'inherit'],
    env: { ...process.env, SAMPLE_AGENT_PAUSE_MS: '0' },
  });
}

if (card.asks && !brief.includes('## Questions and answers')) await call('ask', card.asks);
else if (card.works) await workOn();
else if (kind === 'read') await read();
else if (kind === 'review') await review();
else work();
