import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { enableControllers, findHierarchy } from '../../src/limits/hierarchy.js';
import { createCgroup, launcherOf, limitReached } from '../../src/limits/job-cgroup.js';

// These folders imitate /proc and the files of cgroup v2, as the kernel's documentation gives them.
let root, proc;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'cgroups-'));
  proc = join(root, 'proc');
});
afterEach(() => rmSync(root, { recursive: true }));

const read = (path) => readFileSync(join(root, path), 'utf8');
function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${text}\n`);
  }
}

/** The runner is in the cgroup `own`, and `top` is the one that it was given. */
function machine(own, { top = own, pids = [process.pid], controllers = 'cpu memory pids' } = {}) {
  write({
    'proc/self/cgroup': `0::${own}`,
    'proc/self/mountinfo': `35 24 0:30 / ${root}/the\\040fs rw shared:9 - cgroup2 cgroup2 rw,nsdelegate`,
    [`the fs${top}/cgroup.controllers`]: controllers,
    [`the fs${top}/cgroup.subtree_control`]: '',
    [`the fs${top}/cgroup.type`]: 'domain',
    [`the fs${top}/cgroup.procs`]: pids.join('\n'),
    'proc/5000001/status': `Name:\tgit\nPPid:\t${process.pid}`,
    'proc/5000002/status': 'Name:\tbash\nPPid:\t1',
  });
}

test('in a scope of its own, the runner moves itself and its children to a leaf', () => {
  machine('/run-1.scope', { pids: [process.pid, 5_000_001] });
  const hierarchy = findHierarchy(proc);
  expect(hierarchy).toMatchObject({ version: 2, memory: join(root, 'the fs/run-1.scope') });
  expect(read('the fs/run-1.scope/cgroup.subtree_control')).toBe('\n');
  enableControllers(hierarchy, proc);
  expect(read('the fs/run-1.scope/yardmaster-runner/cgroup.procs')).toBe(
    `${process.pid}\n5000001\n`,
  );
  expect(read('the fs/run-1.scope/cgroup.subtree_control')).toBe('+memory +pids');
});

test('under the systemd unit, jobs go beside the subgroup in which the runner starts', () => {
  machine('/yard.service/yardmaster-runner', { top: '/yard.service', pids: [] });
  expect(findHierarchy(proc).pids).toBe(join(root, 'the fs/yard.service'));
});

test.each([
  ['/session-1.scope', { pids: [process.pid, 5_000_002] }, /shares its cgroup.*systemd-run/],
  ['/run-1.scope', { controllers: 'pids' }, /lacks the memory/],
  ['/yard.service', {}, /DelegateSubgroup=yardmaster-runner/],
])('%s with %j is left alone', (own, options, reason) => {
  machine(own, options);
  expect(() => findHierarchy(proc)).toThrow(reason);
});

test("a container's mount of cgroup v1 begins at its own cgroup", () => {
  const mount = (name) => `1 1 0:1 /docker/abc ${root}/${name} rw - cgroup cgroup rw,${name}`;
  write({
    'proc/self/cgroup': '4:memory:/docker/abc\n3:pids:/docker/abc\n0::/',
    'proc/self/mountinfo': `${mount('memory')}\n${mount('pids')}`,
    'memory/tasks': '',
    'pids/tasks': '',
  });
  expect(findHierarchy(proc)).toEqual({
    version: 1,
    memory: `${root}/memory`,
    pids: `${root}/pids`,
  });
});

test('a job of cgroup v2 gets its limits, and the counters say which one it reached', () => {
  const job = join(root, 'job');
  const cgroup = { version: 2, memory: job, pids: job, memoryMb: 64, processes: 20 };
  write({ 'job/memory.swap.max': 'max', 'job/pids.events': 'max 0' });
  createCgroup(cgroup);
  const files = ['memory.max', 'memory.swap.max', 'pids.max'];
  expect(files.map((file) => read(`job/${file}`))).toEqual(['67108864', '0', '20']);
  expect(launcherOf(cgroup).slice(-2)).toEqual([join(job, 'commands/cgroup.procs'), '--']);

  const events = (oom, kills) => ({
    'job/memory.events': `low 0\nhigh 0\nmax 90\noom ${oom}\noom_kill ${kills}\noom_group_kill 0`,
  });
  write(events(0, 0));
  expect(limitReached(cgroup, 'check')).toBeUndefined();
  write({ 'job/pids.events': 'max 3' });
  expect(limitReached(cgroup, 'check')).toMatch(/^The check reached its limit of 20 processes/);
  write(events(1, 1));
  expect(limitReached(cgroup, 'check')).toMatch(/^The check reached its memory limit of 64 MB/);
  write(events(0, 1));
  expect(limitReached(cgroup, 'check')).toMatch(/^The runner ran out of memory/);
});
