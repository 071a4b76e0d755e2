import { execa } from 'execa';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { get } from 'node:https';
import { join } from 'node:path';
import { createRepository, eventually, prepareInstallation, until } from '#testing';

let installation;
let ca;
beforeAll(async () => {
  installation = await prepareInstallation({ args: ['--no-runner'] });
  for (const name of ['server', 'other']) {
    const files = ['-out', `${name}.pem`, '-keyout', `${name}.key`];
    const subject = ['-subj', `/CN=${name}`, '-addext', 'subjectAltName=DNS:localhost'];
    await execa(
      'openssl',
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...files, ...subject],
      { cwd: installation.folder },
    );
  }
  ca = join(installation.folder, 'server.pem');
  installation.env.YARDMASTER_TLS_CERT = ca;
  installation.env.YARDMASTER_TLS_KEY = join(installation.folder, 'server.key');
  await installation.up();
}, 120_000);
afterAll(async () => {
  for (const name of ['mill', 'forge']) await on(name, 'runner', 'stop-agents');
  await installation.close();
});

const byName = (address) => address.replace('127.0.0.1', 'localhost');
const on = (machine, ...args) =>
  installation.raw(args, { env: { YARDMASTER_HOME: join(installation.folder, machine) } });

test('the board is served over TLS', async () => {
  const options = { ca: await readFile(ca) };
  const status = await new Promise((resolve, reject) => {
    get(byName(installation.url), options, (response) => resolve(response.resume().statusCode)).on(
      'error',
      reject,
    );
  });
  expect(status).toBe(200);
});

test('a certificate that will not do gets one sentence with the remedy', async () => {
  const { gateway } = JSON.parse(
    await readFile(join(installation.home, 'run/addresses.json'), 'utf8'),
  );
  const cases = [
    [byName(installation.grpc), 'other.pem', /^Yardmaster at .* does not trust; .*--ca.*$/],
    [installation.grpc, ca, /^Yardmaster at .* for another name; .*$/],
    [`localhost:${gateway.port}`, ca, /^Yardmaster at .* does not speak TLS; .*--insecure.*$/],
    [installation.grpc, 'server.key', /^The CA file .* holds no certificate; .*$/],
  ];
  for (const [url, file, sentence] of cases) {
    const env = { YARDMASTER_URL: url, YARDMASTER_CA: file, YARDMASTER_TOKEN: 'none' };
    expect((await installation.raw(['runner', 'list'], { env })).stderr).toMatch(sentence);
  }
}, 120_000);

test("a revoked runner's round goes to another, which SIGTERM lets finish", async () => {
  const { token } = await installation.cli('runner', 'token', '--reusable', '--expires', '1h');
  const start = async (name) => {
    await mkdir(join(installation.folder, name));
    const settings = { url: byName(installation.grpc), ca, name, disposable: true };
    await writeFile(join(installation.folder, name, 'runner.json'), JSON.stringify(settings));
    return { process: on(name, 'runner', 'start', '--token', token) };
  };
  const shows = (runners) =>
    eventually(async () => expect(await installation.cli('runner', 'list')).toMatchObject(runners));
  const atWork = { work: { rounds: 1, jobs: [{ card: 'F-1' }] } };
  const worktree = (name) => join(installation.folder, name, 'runner/projects/F/worktrees');
  const started = async (name) =>
    (await execa('find', [worktree(name), '-name', 'started'], { reject: false })).stdout;

  const mill = await start('mill');
  await createRepository(join(installation.folder, 'F'));
  const agent = 'touch started; until test -e go; do sleep 0.1; done';
  await installation.cli('project', 'create', 'F', '--repo', 'F', '--agent-command', agent);
  await installation.cli('card', 'add', 'F', 'Wait');
  await installation.cli('card', 'run', 'F-1');
  await shows([{ name: 'mill', ...atWork }]);

  await installation.cli('runner', 'revoke', 'mill');
  expect(await mill.process).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/was revoked.*; enrol it again/),
  });
  expect(await installation.cli('runner', 'queue')).toMatchObject([
    { card: 'F-1', reason: 'no_runner' },
  ]);

  const forge = await start('forge');
  const marker = await until(() => started('forge'));
  forge.process.kill('SIGTERM');
  await shows([
    {
      ...atWork,
      connected: true,
      advertisement: { unavailable: expect.stringMatching(/shutting down/) },
    },
  ]);
  await writeFile(join(marker, '../go'), '');
  expect(await forge.process).toMatchObject({ exitCode: 0 });
  await eventually(async () =>
    expect((await installation.cli('card', 'show', 'F-1')).rounds).toMatchObject([
      { phase: 'finished' },
    ]),
  );
}, 180_000);
