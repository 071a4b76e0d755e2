// The commands of a release: node deploy/ship.js deploy|smoke|rollback URL
import { renderPage } from '../page.js';
import { TRAINS } from '../timetable.js';

const [step, host] = process.argv.slice(2);
const version = process.env.YARDMASTER_VERSION;
const steps = { deploy, smoke, rollback };

if (!Object.hasOwn(steps, step) || !host || !version) {
  giveUp('Name deploy, smoke or rollback and the URL of host.js, and set YARDMASTER_VERSION.');
}
await steps[step]();

async function deploy() {
  await ask(version, { method: 'PUT', body: await renderPage(new Date()) });
  console.log(`${version} is live at ${host}.`);
}

async function smoke() {
  const { live, page } = await ask('');
  if (live !== version) giveUp(`Production serves ${live}, and not ${version}.`);
  const hole = /\b(undefined|NaN)\b/.exec(page);
  if (hole) giveUp(`The live page shows "${hole[0]}".`);
  if (!TRAINS.every(({ time }) => page.includes(time))) giveUp('The live page lacks a train.');
  console.log(`${version} is live, and shows every train.`);
}

async function rollback() {
  const { live } = await ask(version, { method: 'DELETE' });
  console.log(`${version} is withdrawn; production serves ${live}.`);
}

async function ask(path, options) {
  const response = await fetch(new URL(`/${path}`, host), options).catch(() =>
    giveUp(`Nothing answers at ${host}; start \`node deploy/host.js\`.`),
  );
  return { live: response.headers.get('x-version'), page: await response.text() };
}

function giveUp(sentence) {
  console.error(sentence);
  process.exit(1);
}
