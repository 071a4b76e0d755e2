// This script agent is the planner, the analyst and the developer of the flow preset.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { call } from '../../libs/testing/src/call-tool.js';

const { YARDMASTER_CARD: card } = process.env;
const brief = readFileSync(0, 'utf8');
const [, role] = /^# Your role: (.+)/.exec(brief) ?? [];
const [, title] = new RegExp(`^# ${card}: (.+)`, 'm').exec(brief) ?? [];

/** @param {object} fields */
const file = async (fields) =>
  /[A-Z]+-\d+/.exec(await call('file_card', { parent: card, ...fields }))?.[0];

if (role === 'planner') {
  await call('set_criteria', { criteria: ['One can pay for a basket'] });
  // These are filed in the wrong order, so that only the dependency can put them right.
  const checkout = await file({ title: 'checkout' });
  const basket = await file({ title: 'basket' });
  await call('link_cards', { card: checkout, add_dependencies: [basket] });
} else if (role === 'analyst' && title === 'basket') {
  const table = await file({ title: 'table', type: 'task' });
  await file({ title: 'page', type: 'task', dependencies: [table] });
} else if (role === 'developer') {
  const before = existsSync('built') ? readFileSync('built', 'utf8').trim().split('\n') : [];
  console.log(`Building ${title} on: ${before.join(', ')}`);
  appendFileSync('built', `${title}\n`);
}
