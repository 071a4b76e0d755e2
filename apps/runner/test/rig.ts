import { execa } from 'execa';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Result } from '#contracts/dispatcher/v1/job';
import { ensureProgram } from '#embedded';
import { commitFiles, createRepository, freeAddress, scratchFolder, until } from '#testing';
import { stopAgents } from '../src/main.js';
import { FakeGateway } from './fake-gateway.js';

const RUNNER = fileURLToPath(new URL('runner-process.js', import.meta.url));

/** For a command: waits until the test calls `release`. */
export const WAIT = 'until [ -e "$HOME/go" ]; do sleep 0.02; done; rm "$HOME/go"';

/** For a command: commits one file. */
export const commit = (file, text = file) =>
  `echo ${text} >${file} && git add ${file} && git commit -qm 'Write ${file}'`;

/**
 * For a command: commits the file `seen`, which names each file and process that holds
 * `key`. The key is spelt as a pattern, so that the command itself does not hold it.
 */
export const lookFor = (key) => {
  const places = `/proc/[0-9]*/environ /proc/[0-9]*/cmdline "$HOME" /tmp /etc . $CLAUDE_CONFIG_DIR $CODEX_HOME $GEMINI_CLI_HOME $XDG_CONFIG_HOME`;
  const found = `grep -rlas '[${key[0]}]${key.slice(1)}' ${places}`;
  const control = `grep -las '[y]ardmaster-placeholder' /proc/[0-9]*/environ | wc -l`;
  return `echo "key in: $(${found}); processes with a placeholder: $(${control})" >seen; git add seen; git commit -qm Look`;
};
export const NO_KEY_SEEN = /^key in: ; processes with a placeholder: +[1-9]/;

/** For a command: calls a tool. */
export const callTool = (name, input) => {
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } };
  return `curl -sS "$YARDMASTER_MCP_URL" -H "Authorization: Bearer $YARDMASTER_MCP_TOKEN" -d '${JSON.stringify(call)}'`;
};

export async function succeeds(attempt) {
  const outcome = await attempt.ended();
  expect(outcome).toMatchObject({ result: Result.SUCCEEDED });
  return outcome;
}

/** A real runner, a fake gateway, and a person's checkout as the project P. */
export class Rig {
  gateway: FakeGateway;
  programs;
  scratch;
  /** The HOME of the runner's user. */
  userHome;
  home;
  repository;
  runner;
  /** What the runner is started through. */
  launcher = [];
  readonly projects = new Map();
  private cards = 0;

  constructor(public env = {}) {}

  async open() {
    this.scratch = await scratchFolder();
    this.userHome = join(this.scratch.path, 'operator');
    // This is longer than a socket's path may be, and has characters that shells and tmux treat specially.
    this.home = join(this.userHome, `it's a #long $home ${'x'.repeat(100)}`);
    await mkdir(this.userHome);
    const [tmux, bwrap] = await Promise.all(['tmux', 'bwrap'].map((name) => ensureProgram(name)));
    this.programs = { tmux: tmux.path, bwrap: bwrap.path };
    this.gateway = new FakeGateway(await freeAddress());
    await this.gateway.start();
    this.repository = await this.addProject('P');
    return this;
  }

  async close() {
    await this.stopRunner();
    await stopAgents(this.home, this.programs);
    this.gateway.stop();
    await this.scratch.remove();
  }

  async addProject(project, url = join(this.scratch.path, project), more = {}) {
    const baseBranch = 'trunk';
    this.gateway.repositories.set(project, { project, id: 'first', forge: 'git', url, baseBranch });
    const files = { 'README.md': 'start\n', '.gitignore': 'ignored\n', ...more };
    const repository = await createRepository(url, { branch: baseBranch, files });
    this.projects.set(project, repository);
    return repository;
  }

  /** Gives the runner an /etc/hosts in which these names lead to loopback, so that it asks no DNS server. */
  async resolveToLoopback(names) {
    const hosts = join(this.scratch.path, 'hosts');
    await writeFile(hosts, `127.0.0.1 localhost ${names.join(' ')}\n`);
    const script = 'mount --bind "$0" /etc/hosts && exec "$@"';
    this.launcher = ['unshare', '--map-root-user', '--mount', 'sh', '-c', script, hosts];
  }

  /** Resolves to the process and the first thing it says. */
  async spawnRunner(options = {}) {
    const { home, programs, gateway } = this;
    const all = { home, programs, url: gateway.address, token: gateway.token, ...options };
    const [program, ...args] = [...this.launcher, process.execPath, RUNNER, JSON.stringify(all)];
    const child = execa(program, args, {
      env: {
        PATH: process.env.PATH,
        HOME: this.userHome,
        YARDMASTER_LOG_LEVEL: 'error',
        ...this.env,
      },
      extendEnv: false,
      stderr: 'inherit',
      forceKillAfterDelay: false,
      reject: false,
    });
    const [said] = await once(child.stdout, 'data');
    return { child, said: said.toString().trim() };
  }

  async startRunner(options = {}) {
    const { child, said } = await this.spawnRunner(options);
    if (said !== 'started') throw new Error(said);
    this.runner = child;
    await until(() => !/measuring/.test(this.gateway.stream.latest.advertisement.unavailable));
  }

  async stopRunner(signal = 'SIGTERM') {
    this.runner?.kill(signal);
    await this.runner;
    await until(() => !this.gateway.stream);
  }

  async tmux(...args) {
    const cwd = join(this.home, 'runner');
    return (await execa(this.programs.tmux, ['-S', 'tmux.sock', ...args], { cwd })).stdout;
  }

  card(project = 'P') {
    return new Card(this, project, `${project}-${++this.cards}`);
  }
}

class Card {
  branch;
  readonly worktree;

  constructor(
    private readonly rig: Rig,
    readonly project,
    readonly key,
  ) {
    this.branch = `card/${key.toLowerCase()}`;
    this.worktree = join(rig.home, 'runner/projects', project, 'worktrees', key);
  }

  get repository() {
    return this.rig.projects.get(this.project);
  }

  round(command, { job = {}, brief, traceparent, ...task } = {}) {
    const round = { kind: 'work', program: 'command', command, branch: this.branch, ...task };
    const worktree = round.kind === 'work' ? this.key : undefined;
    return this.assign({ worktree, round, ...job }, { brief, traceparent });
  }

  check(check, job = {}) {
    return this.assign({ check: { branch: this.branch, ...check }, ...job });
  }

  /** Checks the head of the card's branch, or of the base if the card has none. */
  async checkHead(command, more = {}) {
    const commit = (await this.head()) ?? (await this.repository.resolve('trunk'));
    return this.check({ commit, command, ...more });
  }

  cleanUp() {
    return this.assign({ worktree: this.key, cleanup: {} });
  }

  async release(kind = 'work') {
    const home = join(this.rig.home, 'runner/projects', this.project, 'homes', this.key, kind);
    await writeFile(join(home, 'go'), '');
  }

  head() {
    return this.repository.resolve(this.branch);
  }

  file(name, ref = this.branch) {
    return this.repository.run(['show', `${ref}:${name}`]);
  }

  async files(ref = this.branch) {
    const names = await this.repository.run(['ls-tree', '--name-only', ref]);
    return names.split('\n').filter((name) => !['.gitignore', 'README.md'].includes(name));
  }

  /** Every path that any commit of the card has touched. */
  async touched(ref = this.branch) {
    const args = ['-c', 'core.quotePath=false', 'log', '--format=', '--name-only', '--no-renames'];
    const names = await this.repository.run([...args, `trunk..${ref}`]);
    return [...new Set(names.split('\n').filter(Boolean))].sort();
  }

  async savedRefs() {
    const args = ['for-each-ref', '--format=%(refname)', `refs/yardmaster/saved/${this.key}`];
    return (await this.repository.run(args)).split('\n').filter(Boolean);
  }

  /** Somebody else adds a commit to the branch. */
  async pushByHand(files) {
    const { repository } = this;
    await repository.run(['switch', this.branch]);
    const head = await commitFiles(repository, files, 'By hand');
    await repository.run(['switch', 'trunk']);
    return head;
  }

  private assign(job, options?) {
    const { project, key: card } = this;
    return this.rig.gateway.assign({ id: randomUUID(), project, card, ...job }, options);
  }
}
