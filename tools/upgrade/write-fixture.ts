// Has a released version write the fixture that upgrade.slow.test.ts opens. Its one argument is a
// built checkout of that release. It needs pg_dump, Chromium and ffmpeg.
import { execa } from 'execa';
import assert from 'node:assert';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { createRepository, eventually, toolCommand } from '#testing';
import {
  ARCHIVES,
  CARDS,
  FOLDER,
  installationAt,
  PATHS,
  readEverything,
  withPrivatePostgres,
} from './fixture.js';

const SCENARIO = {
  schemaVersion: 1,
  name: 'The page',
  viewport: { width: 320, height: 240 },
  steps: [{ action: 'navigate', path: '/' }],
};

/** Each card misbehaves in its own way until somebody has told it "Carry on". */
const AGENT = `echo "Working on $YARDMASTER_CARD"
if grep -q 'Carry on'; then rm -f broken; else case $YARDMASTER_CARD in
  ${CARDS.inReview}) echo 'h1 {}' > page.css; mkdir -p demoflow/cards
    echo '${JSON.stringify(SCENARIO)}' > demoflow/cards/$YARDMASTER_CARD-page.demo.json;;
  ${CARDS.stopped}) echo half > half; git add half; git commit -qm Half; sleep 600;;
  ${CARDS.asking}) ${toolCommand('ask', { question: 'Red or blue?' })}; exit;;
  ${CARDS.red}) date +%N > broken;;
  ${CARDS.analysis}) ${toolCommand('attach_report', { html: '<h1>Use Postgres</h1>' })}; exit;;
esac; fi
echo done > $YARDMASTER_CARD`;

/** Passes only with the secret, which is therefore proved to open. */
const CHECK = 'test "$API_TOKEN" = "made-up-$((6 * 7))-token" && test ! -e broken';

const FILES = {
  'app.mjs': `import { createServer } from 'node:http';
createServer((_, response) => response.end('Hello')).listen(process.env.PORT, '127.0.0.1');\n`,
  'demoflow.config.json': JSON.stringify({
    baseUrl: 'http://127.0.0.1:${PORT}',
    devCommand: { command: 'node', args: ['app.mjs'], readyUrl: '${BASE_URL}' },
    render: { width: 320, height: 240, fps: 5, endHoldMs: 200 },
  }),
};

const [checkout] = process.argv.slice(2);
assert(checkout, 'Name a built checkout of the release.');
await mkdir(FOLDER);
const release = await installationAt(PATHS.home, resolve(checkout, 'bin/yardmaster.js'));
const cli = (command: string, ...args: string[]) => release.cli(...command.split(' '), ...args);
const says = (command: string, pattern: RegExp) =>
  eventually(async () => assert.match(JSON.stringify(await cli(command)), pattern), 200_000);

async function print(command: string, ...args: string[]): Promise<string> {
  const { failed, stdout, stderr } = await release.raw([...command.split(' '), ...args]);
  assert(!failed, stderr);
  return stdout;
}

async function createProject() {
  await createRepository(PATHS.repository, { files: FILES });
  await cli(`project create S --repo ${PATHS.repository} --check`, CHECK, '--agent-command', AGENT);
  await cli('demo settings S --on --ui-path *.css');
  const secret = join(release.folder, 'secret');
  await writeFile(secret, 'made-up-42-token');
  await cli('secret set S API_TOKEN --for check --file', secret);
  const { token } = (await cli('key create pipeline --project S')) as { token: string };
  await writeFile(PATHS.apiKey, token);
}

/** In the order of `CARDS`. */
async function addCards() {
  await cli('card add S Merged --criterion', 'It is on main', '--description', 'Größe: *groß* ✓');
  await cli('card add S Restyle --priority high');
  await cli('card add S Stopped --type bug');
  await cli('card add S Asking');
  await cli('card add S Red');
  await cli('card add S Queued --tag gpu');
  await cli(`card add S Dependent --after ${CARDS.inReview}`);
  await cli('card add S Epic --type epic');
  await cli(`card add S Child --parent ${CARDS.epic}`);
  await cli('card add S Archived');
  await cli('card add S Suggested --column inbox');
  await cli('card add S Analysis --type analysis');
  await cli('card add S Parked');
}

async function bringCardsToTheirStates() {
  const { merged, inReview, stopped, asking, red, queued, archived, analysis, parked } = CARDS;
  await cli(`card run ${merged}`);
  await says(`card show ${merged}`, /"column":"finished"/);
  await cli(`card merge ${merged}`);
  await says(`card show ${merged}`, /"column":"completed"/);

  for (const card of [inReview, stopped, asking, red, queued, analysis]) {
    await cli(`card run ${card}`);
  }
  await cli(`card archive ${archived}`);
  await cli(`card park ${parked}`, 'Ask legal first');
  await cli(`card comment ${CARDS.dependent}`, 'Keep it small');
  await says(`card show ${stopped}`, /"state":"draft"/);
  await cli(`card stop ${stopped}`);
  await says(`card demos ${inReview}`, /"state":"recorded"/);
  await says(`card show ${analysis}`, /"column":"finished"/);
  await says(`needs`, /Red or blue/);
  await says(`card show ${red}`, /"reason":"loop"/);
}

try {
  await mkdir(PATHS.home);
  await writeFile(join(PATHS.home, 'runner.json'), JSON.stringify({ name: 'laptop' }));
  await release.up();
  await createProject();
  await addCards();
  await bringCardsToTheirStates();
  await writeFile(PATHS.answers, JSON.stringify(await readEverything(release), null, 2));
  await writeFile(PATHS.workflow, await print('workflow export S'));
  await cli('backup', PATHS.backup, '--key-file', PATHS.encryptionKey);
  await release.stop();

  await withPrivatePostgres((url) => execa`pg_dump --inserts --file ${PATHS.database} ${url}`);
  const archive = join(ARCHIVES, `${await print('--version')}.tar.gz`);
  const leftOut = ['./home/postgres', './home/logs', '*.log'].map((path) => `--exclude=${path}`);
  await execa`tar --create --gzip --file ${archive} --directory ${FOLDER} ${leftOut} .`;
} finally {
  await release.close();
  await rm(FOLDER, { recursive: true });
}
