import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { commitFiles, listenOnLoopback, until } from '#testing';
import { INSTALL, InstallRig, ranInstall } from './install-rig.js';
import { callTool, commit, succeeds, WAIT } from './rig.js';

const rig = new InstallRig();
const DISK = { disk: { checkSeconds: 0.2, limitGb: 100, minFreeGb: 0 } };

/** An install that has `HELD` waits until the test opens the gate. */
const gate = { open: false, port: 0 };
const gateServer = createServer((_, response) => response.writeHead(gate.open ? 200 : 503).end());
const held = (then = INSTALL) => ({
  installCommand: `until curl -sf 127.0.0.1:${gate.port}; do sleep 0.2; done; ${then}`,
  allowedHosts: [`127.0.0.1:${gate.port}`],
});
const isWaiting = (job) => job.all('notice').some((each) => each.startsWith('Waiting for the'));

beforeAll(async () => {
  gate.port = await listenOnLoopback(gateServer);
  await rig.open();
  await rig.startRunner(DISK);
});
afterAll(async () => {
  gateServer.close();
  await rig.close();
});
beforeEach(() => {
  gate.open = false;
  Object.assign(rig.gateway, { secrets: {}, installSecrets: {} });
});

const stampOf = async (card) => (await succeeds(await card.checkHead('cat deps/stamp'))).outputTail;

describe('jobs that start together', () => {
  test('twenty of them run the install once, even if the runner restarts meanwhile', async () => {
    const project = await rig.project(held());
    const jobs = Array.from({ length: 20 }, () => project.card().round('cat deps/stamp'));
    await until(() => jobs.filter(isWaiting).length === 19, 120_000);
    await rig.stopRunner('SIGKILL');
    gate.open = true;
    await rig.startRunner(DISK);
    const outcomes = await Promise.all(jobs.map(succeeds));
    expect(new Set(outcomes.map(({ summary }) => summary)).size).toBe(1);
    expect(jobs.filter(ranInstall)).toHaveLength(1);
  }, 240_000);

  test('they share a failure, which is not kept, and one takes over from a job that is stopped', async () => {
    const project = await rig.project(held('echo no such package; exit 3'));
    const stopped = project.card().round('true');
    await until(() => ranInstall(stopped));
    const jobs = [await project.card().checkHead('true'), await project.card().checkHead('true')];
    await until(() => jobs.every(isWaiting));
    stopped.instruct({ stop: true });
    expect((await stopped.ended()).result).toBe(Result.STOPPED);
    await until(() => jobs.some((job) => job.all('notice').filter((n) => /^Waiting/.test(n))[1]));
    gate.open = true;
    for (const job of jobs) {
      expect(await job.ended()).toMatchObject({
        result: Result.REJECTED,
        summary: expect.stringMatching(/^The install command exited with 3 \(no such package\)/),
      });
    }
    expect(jobs.filter(ranInstall)).toHaveLength(1);
    const trial = project.card().check({ trial: true, setupCommand: 'true' });
    expect((await trial.ended()).findings).toMatchObject({
      environmentFailed: true,
      setupFailed: false,
    });
    expect(ranInstall(trial)).toBe(true);
  });
});

test('a card that changes the inputs has an install of its own, which others get once it has merged', async () => {
  const project = await rig.project();
  const [card, twin] = [project.card(), project.card()];
  const base = await stampOf(card);
  await card.round('echo two >package.json; exit 3').ended();
  const next = await succeeds(card.round('cat deps/stamp deps/lib/package.json'));
  const [own, manifest] = next.summary.split('\n');
  expect(manifest).toBe('two');
  expect(await stampOf(card)).toBe(own);

  await succeeds(twin.round(commit('package.json', 'two')));
  expect([base, own]).not.toContain(await stampOf(twin));
  expect(await stampOf(project.card())).toBe(base);

  await project.repository.run(['merge', '--ff-only', card.branch]);
  const later = await project.card().checkHead('grep two deps/lib/package.json');
  await succeeds(later);
  expect(ranInstall(later)).toBe(false);
});

test('the variables are part of the key, and an install ahead of time is advertised and can be cleared', async () => {
  const project = await rig.project();
  const advertised = () =>
    rig.gateway.stream.latest.advertisement.installs.find((each) => each.project === project.key);
  await succeeds(project.card().check({ installOnly: true }));
  const { digest } = await until(advertised);
  await commitFiles(project.repository, { 'app.js': 'no input' }, 'Change the app');
  const warm = project.card().round('true');
  await succeeds(warm);
  expect(ranInstall(warm)).toBe(false);

  rig.gateway.environment.variables = { NODE_ENV: 'production' };
  const card = project.card();
  const busy = card.round(`echo started; ${WAIT}; cat deps/lib/package.json`);
  await busy.printed('started');
  expect(ranInstall(busy)).toBe(true);
  await until(() => advertised().digest !== digest);

  rig.gateway.environment.installGeneration = 1;
  await until(async () => (await project.kept()).length === 1);
  await card.release();
  await succeeds(busy);
  await until(async () => (await project.kept()).length === 0 && !advertised());
});

test('an install gets only its own secrets, and none is in its result', async () => {
  const token = 'a-token-for-the-registry';
  rig.gateway.installSecrets = { TOKEN: token };
  rig.gateway.secrets = { OTHER: 'only-for-the-job' };
  const project = await rig.project({
    installCommand: `grep -q registry .npmrc && ${INSTALL}; env >deps/env; env | cut -d= -f1 >deps/names; cp .npmrc ~/copy`,
    files: [{ path: '.npmrc', template: 'token=${TOKEN}' }],
  });
  const round = project
    .card()
    .round('grep -xE "TOKEN|OTHER" deps/names; ls -A . deps ~ | grep -xE "env|copy|.npmrc"; true');
  expect((await succeeds(round)).summary).toBe('TOKEN');
  expect(round.all('notice').join()).toMatch(/hold a secret: deps\/env, ~\/copy\./);
  const found = await execa('grep', ['-rl', token, project.installs], { reject: false });
  expect(found).toMatchObject({ exitCode: 1, stdout: '' });
});

test("a job's secret files lie over the install's own", async () => {
  const files = ['~/.npmrc', 'deps/key'].map((path) => ({ path, template: 'given ${TOKEN}\n' }));
  rig.gateway.secrets = { TOKEN: 'a-secret-of-the-project' };
  const project = await rig.project({ installCommand: `${INSTALL}; echo made >~/.npmrc`, files });
  const { summary } = await succeeds(project.card().round('cat ~/.npmrc deps/key'));
  expect(summary).toBe('given [masked]\ngiven [masked]');
});

test('an install that passed without a refused host names it to every job, and runs again once it is allowed', async () => {
  gate.open = true;
  const entry = `127.0.0.1:${gate.port}`;
  const installCommand = `mkdir deps; curl -sf --noproxy '' ${entry} && touch deps/optional; true`;
  const project = await rig.project({ installCommand });
  await succeeds(project.card().check({ installOnly: true }));
  const refused = await project.card().checkHead('test -e deps/optional');
  expect(await refused.ended()).toMatchObject({ hostRefused: true });
  expect(refused.progress.refusedHosts).toEqual([{ entry }]);
  rig.gateway.environment.allowedHosts = [entry];
  await succeeds(await project.card().checkHead('test -e deps/optional'));
});

describe("an agent's work", () => {
  test('is delivered from a folder that the install has made too, and a tracked file stays', async () => {
    const installCommand = 'mkdir -p src/gen lib; echo made | tee src/gen/a src/app.js lib/b loose';
    const project = await rig.project({ installCommand }, { 'src/app.js': 'mine\n' });
    const card = project.card();
    const work = 'echo new | tee src/new.js src/gen/new.js lib/new.js >/dev/null';
    const round = card.round(
      `cat src/app.js src/gen/a lib/b loose; ${work}; git add -A; git commit -qm Work`,
    );
    expect((await succeeds(round)).summary).toBe('mine\nmade\nmade\nmade');
    expect(await card.touched()).toEqual(['lib/new.js', 'src/gen/new.js', 'src/new.js']);
  });

  test('does not take the install along when it replaces .gitignore', async () => {
    const venv = `mkdir .venv; echo '*' >.venv/.gitignore; echo made >.venv/python`;
    const project = await rig.project({ installCommand: `${INSTALL}; ${venv}` });
    const card = project.card();
    await succeeds(
      card.round('echo other >.gitignore; git add -A; git commit -qm Work; cat .venv/python'),
    );
    expect(await card.touched()).toEqual(['.gitignore']);
    await succeeds(card.round('test -f deps/stamp && git add -A && git commit -qm More'));
    expect(await card.touched()).toEqual(['.gitignore']);
  });

  test("is kept from an overlay if it is committed or no longer ignored, and so is an install's file that it keeps", async () => {
    const card = (await rig.project()).card();
    const finish = callTool('finish', { summary: 'Done', keep: ['/job/workspace/deps/path'] });
    const commits =
      'echo a >deps/lib/added; git add -f deps/lib/added deps/path; git commit -qm Work';
    await succeeds(card.round(`${commits}; ${finish}; : >.gitignore; echo b >deps/loose`));
    expect(await card.touched()).toEqual([
      '.gitignore',
      'deps/lib/added',
      'deps/loose',
      'deps/path',
    ]);
    expect(await card.file('deps/path')).toBe('/job/workspace');
    expect(await card.file('deps/lib/added')).toBe('a');
  });

  test('is not hidden by a large folder that the repository does not ignore', async () => {
    const installCommand = 'mkdir store; for n in $(seq 101); do echo $n >store/$n; done';
    const card = (await rig.project({ installCommand })).card();
    await succeeds(card.round('true'));
    await succeeds(card.round('echo mine >store/mine'));
    expect(existsSync(join(card.worktree, 'store/mine'))).toBe(true);
  });

  test('is not replaced by a secret file that git tracks', async () => {
    rig.gateway.secrets = { TOKEN: 'a-secret-of-the-project' };
    const files = ['.npmrc', '.env'].map((path) => ({ path, template: 'token=${TOKEN}' }));
    const project = await rig.project({ files }, { '.npmrc': 'save-exact=true\n' });
    const card = project.card();
    for (const name of ['a', 'b']) {
      await succeeds(
        card.round(`grep -q token .npmrc && touch ${name} && git add -A && git commit -qm Work`),
      );
    }
    expect(await card.touched()).toEqual(['a', 'b']);
    expect(existsSync(join(card.worktree, '.env'))).toBe(false);
  });

  test('cannot lead the next view out of the sandbox with a link', async () => {
    const project = await rig.project({}, { '.gitignore': 'deps\n' });
    const card = project.card();
    rig.gateway.environment = {};
    await succeeds(
      card.round(`ln -s ${rig.scratch.path} deps; ln -s ${rig.scratch.path} ~/.cache`),
    );
    rig.gateway.environment = { installCommand: INSTALL };
    await succeeds(card.round('echo x >deps/escaped; echo x >~/.cache/escaped; true'));
    expect(['escaped', 'stamp'].filter((name) => existsSync(join(rig.scratch.path, name)))).toEqual(
      [],
    );
  });
});

test('a job gets an overlay and no copy, where the machine has overlays', async () => {
  const card = (await rig.project()).card();
  const { summary } = await succeeds(card.round('stat -fc %T deps ~/.cache'));
  expect(summary).toBe('overlayfs\noverlayfs');
  expect(await readdir(join(card.worktree, 'deps'))).toEqual([]);
});

describe('on other machines', () => {
  const stampsOf = async (project) => {
    const command = 'cat deps/stamp; stat -c %h deps/stamp; echo spoilt >deps/stamp';
    const card = project.card();
    const outcomes = [await succeeds(card.round(command)), await succeeds(card.round(command))];
    return outcomes.map(({ summary }) => summary.split('\n'));
  };

  test('a bubblewrap without overlays gives each job a copy', async () => {
    await rig.stopRunner();
    const old = join(rig.scratch.path, 'bwrap');
    const script = `#!/bin/sh\ncase "$*" in *--overlay-src*) echo "bwrap: Unknown option" >&2; exit 1;; esac\nexec ${rig.programs.bwrap} "$@"`;
    await writeFile(old, script, { mode: 0o755 });
    await rig.startRunner({ programs: { ...rig.programs, bwrap: old } });
    const [first, second] = await stampsOf(await rig.project());
    expect(second).toEqual(first);
    expect(first[1]).toBe('1');
  });

  test('kept installs count towards the disk limit', async () => {
    await rig.stopRunner();
    await rig.startRunner({ disk: { ...DISK.disk, limitGb: 0.05 } });
    const project = await rig.project({
      installCommand: 'mkdir deps; head -c 60000000 /dev/urandom >deps/big',
    });
    const card = project.card();
    await succeeds(card.round('test -s deps/big'));
    await until(async () => (await project.kept()).length === 0);
    await until(() => !rig.gateway.stream.latest.advertisement.unavailable);
  });

  test('without a sandbox, the install runs in each checkout', async () => {
    await rig.stopRunner();
    await rig.startRunner({ programs: { tmux: rig.programs.tmux }, disposable: true });
    rig.gateway.installSecrets = { TOKEN: 'a-token-for-the-registry' };
    const files = [{ path: '~/.npmrc', template: '${TOKEN}' }];
    const installCommand = `test -s ~/.npmrc -a "$CI" = true || exit 1; ${INSTALL}`;
    const [first, second] = await stampsOf(await rig.project({ installCommand, files }));
    expect(second[0]).not.toBe(first[0]);
  });
});
