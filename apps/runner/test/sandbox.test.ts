import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import { until } from '#testing';
import { diagnoseRunner } from '../src/main.js';
import { quote } from '../src/processes/shell.js';
import { JOB_HOME } from '../src/sandbox/job-user.js';
import { commit, Rig, WAIT } from './rig.js';

async function put(path, text = 'secret') {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text, { mode: 0o755 });
  return path;
}

describe('inside the sandbox', () => {
  const rig = new Rig();
  let tools;
  beforeAll(async () => {
    await rig.open();
    // The server's data and the repository lie within a folder that jobs must be shown.
    tools = join(rig.userHome, 'tools');
    rig.home = join(tools, 'lib/yardmaster');
    rig.repository = await rig.addProject('P', join(tools, 'lib/source'));
    await put(join(tools, 'bin/greet'), '#!/bin/sh\ncd "${0%/bin/*}"; cat lib/greeting usr/mark');
    await put(join(tools, 'lib/greeting'), 'hello');
    await put(join(tools, 'usr/mark'), '!');
    rig.env = {
      PATH: [join(tools, 'bin'), rig.userHome, process.env.PATH].join(delimiter),
      FORGE_TOKEN: 'the-forge-credential',
    };
    await rig.startRunner({ hide: [await put(join(tools, 'lib/hidden'))] });
  });
  afterAll(() => rig.close());

  test('no login, no data of the server and no other card is within reach', async () => {
    const other = rig.card();
    await other.round('echo secret >draft; echo secret >"$HOME/talk"; exit 3').ended();
    const paths = [
      await put(join(rig.home, 'encryption.key')),
      await put(join(rig.userHome, '.ssh/id_ed25519')),
      await put(join(rig.userHome, '.git-credentials')),
      await put(join(tools, 'credentials.toml')),
      await put(join(rig.repository.folder, 'ignored')),
      join(tools, 'lib/hidden'),
      join(other.worktree, 'draft'),
      join(rig.home, 'runner/projects/P/homes', other.key, 'work/talk'),
      join(rig.home, 'runner/identity.json'),
      join(rig.home, 'runner/tmux.sock'),
    ];
    await until(() => paths.every(existsSync));
    const own = ['README.md', ...paths].map(quote).join(' ');
    const command = `for p in ${own}; do if [ -S "$p" ] || grep -qs . "$p"; then echo "$p"; fi; done`;

    const card = rig.card();
    const round = card.round(command, { setupCommand: command });
    await round.ended();
    expect(round.output).toBe('README.md\nREADME.md\n');
    const check = card.check({ commit: await rig.repository.resolve('trunk'), command });
    expect((await check.ended()).outputTail).toBe('README.md');
  });

  test("no process shows the runner's environment, or the board's token", async () => {
    const round = rig.card().round("cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr '\\0' ' '");
    await round.ended();
    expect(round.output).toContain('YARDMASTER_CARD=');
    expect(round.output).not.toContain('the-forge-credential');
    expect(round.output.match(/\S*\[masked]/g)).toEqual(
      expect.not.arrayContaining([expect.not.stringMatching(/^YARDMASTER_MCP_TOKEN=/)]),
    );
  });

  test("the operator's tools work, and neither they nor the mirror can be changed", async () => {
    const mirror = join(rig.home, 'runner/projects/P/mirror.git');
    const folders = [join(tools, 'bin'), join(mirror, 'objects'), join(mirror, 'refs'), '.'];
    const command = `greet; for p in ${folders.map(quote).join(' ')}; do if [ -w "$p" ]; then echo " $p"; fi; done`;
    expect((await rig.card().round(command).ended()).summary).toBe('hello! .');
  });

  test('git settings that an agent plants run nothing outside', async () => {
    const mark = join(rig.scratch.path, 'escaped');
    const settings = ['core.fsmonitor', 'filter.x.clean', 'uploadpack.packObjectsHook'];
    const plant = settings.map((name) => `git config ${name} "touch ${mark}; cat"`).join('; ');
    const card = rig.card();
    const round = card.round(`${plant}; echo '* filter=x' >.gitattributes`);
    expect((await round.ended()).result).toBe(Result.SUCCEEDED);
    await card.cleanUp().ended();
    expect(existsSync(mark)).toBe(false);
  });
});

describe('without a sandbox', () => {
  const rig = new Rig();
  beforeAll(() => rig.open());
  afterAll(() => rig.close());
  const unavailable = () => rig.gateway.stream.latest.advertisement.unavailable;

  test('a runner notices that its machine has been mended', async () => {
    const { bwrap } = rig.programs;
    const mended = join(rig.scratch.path, 'mended');
    const script = `#!/bin/sh\n[ -e ${quote(mended)} ] && exec ${quote(bwrap)} "$@"\necho "bwrap: No" >&2; exit 1`;
    rig.programs.bwrap = await put(join(rig.scratch.path, 'mendable'), script);
    await rig.startRunner();
    expect(unavailable()).toMatch(/does not start \(bwrap: No\)/);
    await put(mended);
    await until(() => !unavailable());
    const round = rig.card().round('echo "$HOME"');
    expect((await round.ended()).summary).toBe(JOB_HOME);
    await rig.stopRunner();
  });

  test('a runner takes no job until its operator has agreed once', async () => {
    const failing = '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1';
    rig.programs.bwrap = await put(join(rig.scratch.path, 'bwrap'), failing);
    await rig.startRunner();
    expect(unavailable()).toMatch(/No permissions.*--disposable/);
    expect((await diagnoseRunner(rig.home, rig.programs))[0].ok).toBe(false);
    await rig.stopRunner();

    rig.programs.bwrap = undefined;
    await rig.startRunner();
    expect(unavailable()).toMatch(/bubblewrap is not installed/);
    await rig.stopRunner();

    await rig.startRunner({ unsandboxed: true });
    await rig.stopRunner();
    await rig.startRunner();
    expect(unavailable()).toBeUndefined();
    const round = rig.card().round('echo ran');
    const request = await until(() => round.progress?.requests[0]);
    expect(request).toMatchObject({ kind: 'approval', text: 'echo ran' });
    round.instruct({ stop: true });
    await round.ended();
    expect(round.output).toBe('');
    expect(round.progress.requests).toEqual([]);
    await rig.stopRunner();

    await rig.startRunner({ disposable: true });
    await rig.stopRunner();
    await rig.startRunner();
    expect(unavailable()).toBeUndefined();
    expect((await diagnoseRunner(rig.home, rig.programs))[0].ok).toBe(true);
  });

  test('a round runs, and its processes end with it', async () => {
    const card = rig.card();
    const background = `(trap 'echo ended >"$HOME/bye"; exit' TERM; touch "$HOME/go"; sleep 600 & wait) &`;
    const round = card.round(`${background} ${WAIT}; ${commit('a')}`);
    expect((await round.ended()).result).toBe(Result.SUCCEEDED);
    expect(await card.files()).toEqual(['a']);
    const bye = join(rig.home, 'runner/projects/P/homes', card.key, 'work/bye');
    expect(await readFile(bye, 'utf8')).toBe('ended\n');
  });
});
