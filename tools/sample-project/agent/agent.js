// Stands in for a coding agent: reads the brief on standard input, changes files and commits.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** Slow enough for a person to read along. */
const PAUSE_MS = Number(process.env.SAMPLE_AGENT_PAUSE_MS ?? 600);
const GIT_SETTINGS = [
  'user.name=Sample script',
  'user.email=script@localhost',
  'commit.gpgSign=false',
];

const key = process.env.YARDMASTER_CARD ?? '';
const lines = (await text(process.stdin)).split('\n').map((line) => line.trimEnd());
const heading = `# ${key}: `;
const title = lines.find((line) => line.startsWith(heading))?.slice(heading.length);
const cards = JSON.parse(readFileSync('agent/cards.json', 'utf8'));
const recipe = cards.find((card) => card.title === title)?.recipe;

await say('I am a script, not a model: I know three cards by heart, and note down any other.');
if (!title) giveUp('The brief names no card; Yardmaster starts me with one on standard input.');
await say(`The card is ${key}: ${title}`);

const conflicts = lines.includes('## Conflicts');
if (conflicts) await mergeBase();
if (lines.includes('## Failing checks')) await mend();
else if (!conflicts) await (recipe ? build() : noteWish());

async function build() {
  if (existsSync(`panels/${recipe}.js`)) {
    console.log(`panels/${recipe}.js is there already, and I know no other way to write it.`);
    return;
  }
  await copy('spec.js', `test/${recipe}.test.js`);
  const hasBug = existsSync(`agent/recipes/${recipe}/first-try.js`);
  await copy(hasBug ? 'first-try.js' : 'panel.js', `panels/${recipe}.js`);
  if (hasBug) await say('I have left a bug in on purpose, so that you can see a check fail.');
  await writeScenario(
    recipe,
    JSON.parse(readFileSync(`agent/recipes/${recipe}/steps.json`, 'utf8')),
  );
  commit(title);
}

async function mend() {
  if (!recipe) giveUp('A check fails, and I have no recipe to mend it; this needs a real agent.');
  await say('A check fails. My recipe has a version that passes its test.');
  await copy('panel.js', `panels/${recipe}.js`);
  commit(`Mend the ${recipe}`);
}

async function noteWish() {
  const path = `wishes/${key.toLowerCase()}.txt`;
  await say("I cannot build this one, so I will put it on the page's wish list.");
  await say(`Writing ${path}`);
  writeFileSync(path, `${title}\n`);
  const target = { css: 'section:has(ul)' };
  await writeScenario('wish', [
    { action: 'scroll', target, caption: 'The script cannot build this card' },
    { action: 'assertText', target, text: title.replaceAll('{{', '\\{{') },
    { action: 'hover', target, zoom: 1.6, caption: 'So it is on the wish list', hold: 1500 },
  ]);
  commit(`Put ${key} on the wish list`);
}

/** What the card's demo video shows. Signing in happens off camera. */
async function writeScenario(slug, steps) {
  const path = `demoflow/cards/${key}-${slug}.demo.json`;
  await say(`Writing ${path}`);
  const scenario = {
    schemaVersion: 1,
    name: title,
    viewport: { width: 1280, height: 720 },
    setup: [{ action: 'include', fragment: 'sign-in' }],
    steps,
  };
  mkdirSync('demoflow/cards', { recursive: true });
  writeFileSync(path, `${JSON.stringify(scenario, null, 2)}\n`);
}

async function mergeBase() {
  await say("The branch conflicts with main. Merging it in, and keeping this card's side.");
  console.log(git('merge', '--no-edit', '--strategy-option=ours', 'origin/main'));
}

async function copy(name, path) {
  await say(`Writing ${path}`);
  copyFileSync(`agent/recipes/${recipe}/${name}`, path);
}

function commit(subject) {
  git('add', '--all');
  if (!git('status', '--porcelain')) return console.log('That changed nothing.');
  git('commit', `--message=${subject}`);
  console.log(`Committed "${subject}".`);
}

function git(...args) {
  const settings = GIT_SETTINGS.flatMap((setting) => ['-c', setting]);
  return execFileSync('git', [...settings, ...args], { encoding: 'utf8' }).trim();
}

async function say(sentence) {
  console.log(sentence);
  await sleep(PAUSE_MS);
}

function giveUp(sentence) {
  console.error(sentence);
  process.exit(1);
}
