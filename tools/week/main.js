// Plays a week's work with script agents, and leaves the board up until Ctrl-C.
// After `npm run build`: node tools/week/main.js [simple|flow|team]...
import { once } from 'node:events';
import { openRig } from '../bench/rig.js';
import { WEEKS } from './cards.js';
import { playWeeks } from './play.js';

const named = process.argv.slice(2);
const unknown = named.find((preset) => !Object.hasOwn(WEEKS, preset));
if (unknown) {
  console.error(`There is no preset "${unknown}"; name any of ${Object.keys(WEEKS).join(', ')}.`);
  process.exit(1);
}

const interrupted = once(process, 'SIGINT');
const rig = await openRig({});
try {
  await Promise.race([play(), interrupted]);
  await interrupted;
} finally {
  await rig.close();
}

async function play() {
  await playWeeks(rig, named.length > 0 ? named : undefined);
  console.log(`The week is played. Sign in at ${(await rig.cli('login-link')).url}`);
}
