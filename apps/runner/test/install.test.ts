import { INSTALL, InstallRig, ranInstall } from './install-rig.js';
import { succeeds } from './rig.js';

const rig = new InstallRig();
beforeAll(async () => {
  await rig.open();
  await rig.startRunner();
});
afterAll(() => rig.close());

test('the install sees only its inputs, runs once, and no job changes what another gets', async () => {
  const project = await rig.project({}, { 'web/package.json': '{}', 'web/app.js': '' });
  const show = 'cat deps/stamp ~/.cache/stamp deps/seen; [ "$(cat deps/path)" = "$PWD" ]';
  const spoil = 'echo spoilt | tee -a deps/stamp ~/.cache/stamp >/dev/null; rm -r deps/lib';
  const card = project.card();
  const first = card.round(`${show} && ${spoil} && touch work`, {
    setupCommand: 'test -d deps/lib',
  });
  const { summary } = await succeeds(first);
  expect(summary).toMatch(/^(\S{36})\n\1\n\.\/package.json \.\/web\/package.json$/);
  expect(await card.touched()).toEqual(['work']);

  const check = await project.card().checkHead(`${show} && test -d deps/lib && test "$CI" = true`);
  expect((await succeeds(check)).outputTail).toBe(summary);
  expect([first, check].map(ranInstall)).toEqual([true, false]);
  expect(first.all('notice')).toContain(`Running the install command: ${INSTALL}`);
});

test('variables, secret files and services are there for a job, and stay out of its commits', async () => {
  const listen = `require("http").createServer((_, r) => r.end("served")).listen(5432)`;
  const project = await rig.project({
    installCommand: '',
    variables: { NODE_ENV: 'test' },
    services: [{ name: 'db', command: `sleep 0.3; echo starting; node -e '${listen}'` }],
    files: [
      { path: 'config/.env', template: 'TOKEN=${TOKEN}\nMODE=${NODE_ENV}\n' },
      { path: '~/.other', template: '${NOT_FOR_THIS_JOB}' },
    ],
  });
  rig.gateway.secrets = { TOKEN: 'a-secret-of-the-project' };
  const card = project.card();
  const commit = 'touch work; git add -Af; git commit -qm Work';
  const show = 'cat config/.env "$YARDMASTER_SERVICE_LOGS/db.log"; test ! -e ~/.other';
  const round = card.round(`${commit}; ${show}`, { setupCommand: 'curl -s localhost:5432; echo' });
  await succeeds(round);
  expect(round.output).toBe('served\nTOKEN=[masked]\nMODE=test\nstarting\n');
  expect(await card.touched()).toEqual(['work']);
});
