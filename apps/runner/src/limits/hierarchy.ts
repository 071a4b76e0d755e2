import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';

/** The cgroup to which the runner moves under cgroup v2. The systemd unit starts it there. */
const LEAF = 'yardmaster-runner';
const CONTROLLERS = ['memory', 'pids'] as const;
const OWN_SCOPE =
  'start the runner by itself, with the systemd unit or as `systemd-run --user --scope -p Delegate=yes yardmaster runner start`';

/** For each controller, the folder of the cgroup in which jobs' cgroups are made. */
export interface Hierarchy {
  version: 1 | 2;
  memory: string;
  pids: string;
}

const words = (path: string) => readFileSync(path, 'utf8').split(/\s+/).filter(Boolean);
const hasControllers = (path: string) => CONTROLLERS.every((name) => words(path).includes(name));

/** Finds where this process may make cgroups, and changes nothing. If it may not, it throws why. */
export function findHierarchy(proc = '/proc'): Hierarchy {
  if (!existsSync(join(proc, 'self/cgroup'))) throw new Error('this system has no cgroups');
  const [memory, pids] = CONTROLLERS.map((controller) => ownCgroup(proc, controller));
  if (memory && pids) {
    requireWritable([memory, pids], 'under cgroup v1 only root can set limits');
    return { version: 1, memory, pids };
  }
  const own = ownCgroup(proc, '');
  if (!own) throw new Error('no cgroup file system with memory and pids is mounted');
  const parent = basename(own) === LEAF ? dirname(own) : own;
  requireWritable([parent, join(parent, 'cgroup.subtree_control')], OWN_SCOPE);
  if (!hasControllers(join(parent, 'cgroup.controllers'))) {
    throw new Error(`the cgroup ${parent} lacks the memory or the pids controller; ${OWN_SCOPE}`);
  }
  // systemd starts a service in its top cgroup, which the kernel refuses while jobs run below it.
  if (own.endsWith('.service')) {
    throw new Error(
      `the service could then not restart while jobs run; give its unit Delegate=yes and DelegateSubgroup=${LEAF}, which needs systemd 254`,
    );
  }
  if (!residentsOf(parent).every((pid) => isOwn(proc, pid))) {
    throw new Error(`the runner shares its cgroup with other programs; ${OWN_SCOPE}`);
  }
  return { version: 2, memory: parent, pids: parent };
}

/** Under cgroup v2, a cgroup can limit its children only once it has no process of its own. */
export function enableControllers({ version, memory: parent }: Hierarchy, proc = '/proc'): void {
  const control = join(parent, 'cgroup.subtree_control');
  if (version === 1 || hasControllers(control)) return;
  for (const pid of residentsOf(parent).filter((each) => isOwn(proc, each))) {
    mkdirSync(join(parent, LEAF), { recursive: true });
    try {
      writeFileSync(join(parent, LEAF, 'cgroup.procs'), `${pid}\n`, { flag: 'a' });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
  writeFileSync(control, '+memory +pids');
}

/** The processes that are in the way. The root cgroup, which alone has no type, may keep its own. */
const residentsOf = (cgroup: string) =>
  existsSync(join(cgroup, 'cgroup.type')) ? words(join(cgroup, 'cgroup.procs')).map(Number) : [];

/** The runner's own processes are itself, what it has started, and the init of its image. */
function isOwn(proc: string, pid: number): boolean {
  if (pid === process.pid) return true;
  if (pid === 0) return false;
  const status = join(proc, `${pid}/status`);
  if (!existsSync(status)) return false;
  const text = readFileSync(status, 'utf8');
  if (pid === 1) return process.ppid === 1 && /^Name:\s+(tini|docker-init)$/m.test(text);
  const parent = Number(/^PPid:\s+(\d+)/m.exec(text)?.[1]);
  return parent > 1 && isOwn(proc, parent);
}

/** The folder of this process's cgroup for a controller of v1, or for '' under v2. */
function ownCgroup(proc: string, controller: string): string | undefined {
  const lines = (file: string) => readFileSync(join(proc, 'self', file), 'utf8').split('\n');
  const [, , path] =
    lines('cgroup')
      .map((line) => /^\d+:([^:]*):(.+)$/.exec(line))
      .find((found) => found?.[1]?.split(',').includes(controller)) ?? [];
  if (!path) return undefined;
  for (const line of lines('mountinfo')) {
    const [mount = '', system = ''] = line.split(' - ');
    const [, , , root = '', point = ''] = mount.split(' ').map(unescape);
    const [type, , options = ''] = system.split(' ');
    const fits = controller
      ? type === 'cgroup' && options.split(',').includes(controller)
      : type === 'cgroup2';
    // A container's mount shows only its own part of the hierarchy.
    const below = posix.relative(root, path);
    if (fits && !below.startsWith('..')) return join(point, below);
  }
  return undefined;
}

const unescape = (field: string) =>
  field.replace(/\\(\d{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));

function requireWritable(paths: string[], remedy: string): void {
  for (const path of paths) {
    try {
      accessSync(path, constants.W_OK);
    } catch (cause) {
      const why =
        (cause as NodeJS.ErrnoException).code === 'EROFS'
          ? 'the cgroups are read-only, as in most containers; limit the container as a whole'
          : `this user may not write to ${path}; ${remedy}`;
      throw new Error(why, { cause });
    }
  }
}
