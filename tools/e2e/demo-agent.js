// This script agent restyles the page and writes a scenario. It fails unless its brief asks for one.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const { YARDMASTER_CARD: card, YARDMASTER_DEMO: demo = '', DEMO_PASSWORD } = process.env;
const brief = readFileSync(0, 'utf8');
if (DEMO_PASSWORD) throw new Error('The agent was given the Demo env.');
if (!brief.includes(`demoflow/cards/${card}-<slug>.demo.json`))
  throw new Error('The brief does not say how to write a scenario.');

const file = `demoflow/cards/${card}-page.demo.json`;
const text = brief.includes('Assert nonsense') ? 'Nonsense' : 'Hello';
const scenario = {
  schemaVersion: 1,
  name: card,
  viewport: { width: 640, height: 360 },
  pacing: { stepDwellMs: 100 },
  steps: [
    { action: 'navigate', path: '/' },
    { action: 'assertText', target: { role: 'heading' }, text, timeoutMs: 2000 },
  ],
};
mkdirSync('demoflow/cards', { recursive: true });
writeFileSync(file, JSON.stringify(scenario));
appendFileSync(`${card}.css`, 'h1 { color: teal }\n');

const [, port] = /Use port (\d+)/.exec(brief) ?? [];
if (port) {
  execFileSync(demo, ['validate', file], { stdio: 'inherit' });
  execFileSync(demo, ['run', file, '--port', port, '--out', '/tmp/demo'], { stdio: 'inherit' });
}
