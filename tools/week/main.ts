// Plays a week's work with script agents, and leaves the board up until Ctrl-C.
// npm run week -- [simple|flow|team]...
import { once } from 'node:events';
import { openEnvironment } from '../bench/environment.js';
import { type Preset, WEEKS } from './cards.js';
import { playWeeks } from './play.js';

const named = process.argv.slice(2);
const unknown = named.find((preset) => !Object.hasOwn(WEEKS, preset));
if (unknown) {
  console.error(`There is no preset "${unknown}"; name any of ${Object.keys(WEEKS).join(', ')}.`);
  process.exit(1);
}

const interrupted = once(process, 'SIGINT');
const environment = await openEnvironment();
try {
  await Promise.race([play(), interrupted]);
  await interrupted;
} finally {
  await environment.close();
}

async function play() {
  await playWeeks(environment, named.length > 0 ? (named as Preset[]) : undefined);
  const { url } = await environment.cli<{ url: string }>('login-link');
  console.log(`The week is played. Sign in at ${url}`);
}
