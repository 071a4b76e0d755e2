import { execa } from 'execa';
import { once } from 'node:events';
import { join } from 'node:path';
import { SamplesService } from '../src/projects/samples.service.js';
import { Git } from '#git';
import { scenarioAmong, validateDemo } from '#recorder';
import { commitFiles, freeAddress, scratchFolder } from '#testing';

let home, sample, git;
beforeAll(async () => {
  home = await scratchFolder();
  sample = await new SamplesService({ home: home.path }).create();
  await new Git(home.path).run(['clone', sample.url, 'checkout']);
  git = new Git(join(home.path, 'checkout'));
});
afterAll(() => home.remove());

const run = (command, options = {}) => execa(command, { cwd: git.folder, shell: true, ...options });
const isGreen = async () => !(await run(sample.checkCommand, { reject: false })).failed;
const round = (key, title, more = '') =>
  run(sample.agentCommand, {
    input: `You are a developer.\n\n# ${key}: ${title}\n\n${more}\n`,
    env: { YARDMASTER_CARD: key, SAMPLE_AGENT_PAUSE_MS: '0' },
  });

it('builds its cards and any other side by side, one of them in two tries', async () => {
  const titles = [...sample.cards.map(({ title }) => title), 'Sell <b>tea</b>'];
  const firstTries = [];
  for (const [index, title] of titles.entries()) {
    const key = `S-${index}`;
    await git.run(['checkout', '-b', key, 'origin/main']);
    expect((await round(key, title)).stdout).toMatch(/^I am a script.*Committed/s);
    const scenario = scenarioAmong((await run('git ls-files')).stdout.split('\n'), key);
    expect(scenario).toBeDefined();
    expect(validateDemo(git.folder, scenario)).toEqual({
      warnings: [],
      artifactsDir: expect.any(String),
    });
    firstTries.push(await isGreen());
    if (!firstTries.at(-1)) await round(key, title, '## Failing checks');
  }
  expect(firstTries).toEqual([true, false, true, true]);
  await git.run(['merge', 'S-0', 'S-1', 'S-2']);
  expect(await isGreen()).toBe(true);

  const address = await freeAddress();
  const env = { PORT: address.split(':')[1] };
  const server = execa('node', ['server.js'], { cwd: git.folder, env, reject: false });
  try {
    await once(server.stdout, 'data');
    const page = await (await fetch(`http://${address}/`)).text();
    expect(page).toMatch(/Good \w+.*Station clock.*Leaves in.*Departures.*Sell &#60;b&#62;tea/s);

    const signIn = (password) =>
      fetch(`http://${address}/sign-in`, {
        method: 'POST',
        body: new URLSearchParams({ name: 'guest', password }),
        redirect: 'manual',
      });
    expect((await signIn('wrong')).status).toBe(403);
    const cookie = (await signIn('all-aboard')).headers.get('set-cookie');
    const own = await fetch(`http://${address}/`, { headers: { cookie } });
    expect(await own.text()).toContain('Signed in as guest');
    expect(page).not.toContain('Signed in');
  } finally {
    server.kill();
    await server;
  }
});

it('mends a conflict by merging the base', async () => {
  await git.run(['checkout', 'main']);
  await git.run(['branch', 'S-9']);
  await commitFiles(git, { 'wishes/s-9.txt': 'Coffee\n' });
  await git.run(['push']);
  await git.run(['checkout', 'S-9']);
  await round('S-9', 'Cake');
  await round('S-9', 'Cake', '## Conflicts');
  expect(await git.test(['merge-base', '--is-ancestor', 'origin/main', 'HEAD'])).toBe(true);
  expect(await git.run(['show', 'HEAD:wishes/s-9.txt'])).toBe('Cake');
});
