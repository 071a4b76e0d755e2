import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '#installation';
import { createRepository, startInstallation, until } from '#testing';
import { canMakeNetworks, openNetwork } from './network.js';

/** What the agent does depends on what it finds: nothing, the first runner's push, or its saved work. */
const AGENT = `
  commit() { echo $1 >$1; git add $1; git commit -qm "Write $1"; }
  if [ -e stale ]; then commit resumed
  elif [ -e pushed ]; then commit elsewhere
  else
    commit pushed
    until [ -e "$HOME/go" ]; do sleep 0.05; done
    commit stale; echo draft >draft; sleep 600
  fi`;

const closers = [];
afterAll(async () => {
  for (const close of closers) await close();
});

async function startRunner(installation, network, name) {
  const machine = await network.addMachine();
  const home = join(installation.folder, name);
  const env = { PATH: process.env.PATH, HOME: installation.env.HOME, YARDMASTER_HOME: home };
  const { token } = await installation.cli('runner', 'token');
  const program = [process.execPath, packagePath('bin/yardmaster.js')];
  const flags = ['--url', machine.server, '--insecure', '--token', token, '--name', name];
  const options = { env, extendEnv: false, reject: false };
  const running = machine.run([...program, 'runner', 'start', ...flags], options);
  closers.unshift(async () => {
    running.kill('SIGINT');
    await running;
    await installation.raw(['runner', 'stop-agents'], { env });
  });
  return { ...machine, project: join(home, 'runner/projects/N') };
}

const describeAsRoot = canMakeNetworks() ? describe : describe.skip;

describeAsRoot('runners in network namespaces (needs root and iproute2)', () => {
  test('one is cut off past its lease: the round goes on elsewhere, and its work is saved', async () => {
    const env = { YARDMASTER_HEARTBEAT_MS: '1000', YARDMASTER_LEASE_MS: '5000' };
    const installation = await startInstallation({ args: ['--no-runner'], env });
    closers.unshift(() => installation.close());
    const network = await openNetwork(installation.grpc);
    closers.unshift(() => network.close());
    const { cli } = installation;
    const repository = await createRepository(join(installation.folder, 'repository'));
    const subjects = async (ref) =>
      (await repository.run(['log', '--reverse', '--format=%s', `main..${ref}`])).split('\n');
    const branches = async () =>
      (await repository.run(['branch', '--list', 'card/*', '--format=%(refname)'])).split('\n');
    const finished = (count) =>
      until(async () => {
        const { column, rounds } = await cli('card', 'show', 'N-1');
        return column === 'finished' && rounds.length === count;
      }, 90_000);

    await cli('project', 'create', 'N', '--repo', repository.folder, '--agent-command', AGENT);
    await cli('card', 'add', 'N', 'Survive a cut');
    const first = await startRunner(installation, network, 'first');
    await cli('card', 'run', 'N-1');
    const branch = await until(async () => (await branches())[0], 90_000);
    await startRunner(installation, network, 'second');

    await first.cutOff();
    await writeFile(join(first.project, 'homes/N-1/work/go'), '');
    await until(() => existsSync(join(first.project, 'worktrees/N-1/draft')));
    await finished(1);
    expect(await subjects(branch)).toEqual(['Write pushed', 'Write elsewhere']);

    await first.reconnect();
    const saved = await until(async () => (await cli('card', 'saved', 'N-1'))[0], 120_000);
    expect(saved).toMatchObject({ files: 3, additions: 3, deletions: 0 });
    expect(await subjects(branch)).toEqual(['Write pushed', 'Write elsewhere']);
    await finished(1);

    // This makes sure that the work is resumed by the runner that has never seen it.
    await first.cutOff();
    await cli('card', 'resume', 'N-1', saved.commit.slice(0, 8));
    await finished(2);
    const fresh = (await branches()).find((name) => name !== branch);
    expect(await subjects(fresh)).toEqual([
      'Write pushed',
      'Write stale',
      expect.stringMatching(/^N-1: /),
      'Write resumed',
    ]);
  }, 400_000);
});
