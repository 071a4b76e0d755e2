import { execa } from 'execa';
import { existsSync, lstatSync, mkdirSync, readlinkSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import which from 'which';
import {
  baseEnvironment,
  type Environment,
  proxyEnvironment,
  VARIABLES_FD,
} from './environment.js';
import { JOB_HOME, JOB_USER, JOB_WORKSPACE, ownEtc } from './job-user.js';
import { Namespaces, type SandboxPrograms } from './namespaces.js';
import { explainStartFailure } from './start-failure.js';
import { findToolchains, realPaths, type Toolchains } from './toolchains.js';

/** A job sees only these folders and the operator's tools. /run and /var are left out: they hold sockets. */
const SYSTEM = '/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /sys /nix/store'.split(' ');

/** These are hidden, because a runner that is root owns them, and so would its jobs. */
const SYSTEM_SECRETS = '/etc/shadow /etc/shadow- /etc/gshadow /etc/ssh /etc/ssl/private'.split(' ');

const ISOLATION = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL'];
const PRIVATE_MOUNTS = ['--proc', '/proc', '--dev', '/dev'];
const AGREE =
  'or start the runner with --unsandboxed (agents ask before they act) or --disposable (they do not)';
const NSENTER_PATH = `${process.env.PATH}:/usr/bin:/bin`;

/** What one process may reach, beyond the system. */
export interface Access {
  /** The checkout. It and `home` are writable, and a sandbox also shows them at the same paths in every job. */
  cwd: string;
  home?: string;
  writable?: string[];
  readable?: string[];
  hidden?: string[];
  env?: Environment;
}

/** How to start a process within an Access. Without a sandbox the prefix is empty. */
export interface Confinement {
  prefix: string[];
  /** Goes before all else, with or without a sandbox, and puts the process in its job's cgroup. */
  limiter?: string[];
  /** The checkout on the runner. */
  folder: string;
  /** The checkout as the process sees it. */
  cwd: string;
  env: Environment;
}

const isWithin = (path: string, folder: string) =>
  folder === '/' || path === folder || path.startsWith(`${folder}/`);
const bind = (flag: string, paths: string[]) => paths.flatMap((path) => [flag, path, path]);
const cover = (path: string) =>
  statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];

export class Sandbox {
  /** Why jobs cannot be confined on this machine, with the remedy. */
  problem?: string;
  /** The programs with which the sandbox has not started so far. */
  private failing?: SandboxPrograms;
  private readonly system = SYSTEM.filter((path) => existsSync(path)).flatMap((path) =>
    lstatSync(path).isSymbolicLink()
      ? ['--symlink', readlinkSync(path), path]
      : ['--ro-bind', path, path],
  );

  private constructor(
    /** Unset if jobs cannot be confined. */
    public programs: SandboxPrograms | undefined,
    private readonly hidden: string[],
    private readonly toolchains: Toolchains,
  ) {}

  static async probe(
    bwrap: string | undefined,
    hidden: string[],
    readable: string[] = [],
  ): Promise<Sandbox> {
    const nsenter = which.sync('nsenter', { nothrow: true, path: NSENTER_PATH });
    const programs = bwrap && nsenter ? { bwrap, nsenter } : undefined;
    const secrets = [...SYSTEM_SECRETS, ...hidden.map((path) => resolve(path))];
    const sandbox = new Sandbox(programs, secrets, findToolchains(readable, JOB_WORKSPACE));
    if (!programs) {
      const missing = bwrap ? 'nsenter (of util-linux)' : 'bubblewrap';
      sandbox.problem = `There is no sandbox, because ${missing} is not installed; install it (Linux only), ${AGREE}.`;
      return sandbox;
    }
    sandbox.failing = programs;
    await sandbox.probeAgain();
    return sandbox;
  }

  /** Tries a sandbox that has not started, since its operator may have mended the machine. */
  async probeAgain(): Promise<void> {
    const programs = this.failing;
    if (!programs) return;
    const cause = await new Sandbox(programs, this.hidden, this.toolchains).tryOut(programs);
    this.problem = cause && `${explainStartFailure(cause, programs.bwrap)}, ${AGREE}.`;
    [this.programs, this.failing] = cause ? [undefined, programs] : [programs, undefined];
  }

  /** Where a process finds its checkout and its HOME. */
  pathsOf({ cwd, home }: Pick<Access, 'cwd' | 'home'>) {
    return this.programs ? { cwd: JOB_WORKSPACE, home: JOB_HOME } : { cwd, home };
  }

  /** For the runner's own git in a checkout. It has no network, since a job's git settings can run anything. */
  confine(access: Access): Confinement {
    return this.confinement(access, access.cwd, this.mounts(access, ['--tmpfs', '/tmp']));
  }

  /**
   * For a job's command, which only its holder may start: it joins the network that the holder has
   * made. `scratch` is a folder that is removed with the attempt.
   */
  confineJob(access: Access, scratch: string): Confinement {
    const tmp = join(scratch, 'tmp');
    mkdirSync(tmp, { recursive: true });
    const { name, id } = JOB_USER;
    const flags = this.programs && [
      ...['--share-net', '--unshare-user', '--uid', id, '--gid', id, '--args', `${VARIABLES_FD}`],
      ...this.mounts(access, ['--bind', tmp, '/tmp']),
      ...ownEtc(join(scratch, 'etc')),
    ];
    const env = {
      ...(flags && { USER: name, LOGNAME: name }),
      ...access.env,
      ...proxyEnvironment(flags !== undefined),
    };
    return this.confinement({ ...access, env }, this.pathsOf(access).cwd, flags ?? []);
  }

  private confinement(access: Access, cwd: string, flags: string[]): Confinement {
    const { programs } = this;
    const { home } = this.pathsOf(access);
    return {
      prefix: programs ? [programs.bwrap, ...ISOLATION, ...flags, '--chdir', cwd, '--'] : [],
      folder: access.cwd,
      cwd,
      env: {
        ...baseEnvironment(),
        ...this.toolchains.env,
        ...access.env,
        ...(access.home && { HOME: home }),
      },
    };
  }

  /** Starts a command the way that a holder does, and returns why that failed, if it did. */
  private async tryOut(programs: SandboxPrograms): Promise<string | undefined> {
    let namespaces: Namespaces | undefined;
    try {
      namespaces = await Namespaces.create(programs);
      const { prefix, env } = this.confine({ cwd: '/' });
      const [program = '', ...args] = [...namespaces.launcher, ...prefix, 'true'];
      const options = { env, extendEnv: false, reject: false, timeout: 30_000 };
      const { failed, stderr, code } = await execa(program, args, options);
      return failed ? stderr.split('\n')[0] || (code ?? 'it said nothing') : undefined;
    } catch (error) {
      return (error as Error).message;
    } finally {
      namespaces?.close();
    }
  }

  /** A later mount lies over an earlier one. */
  private mounts(access: Access, tmp: string[]): string[] {
    const { cwd, home, writable = [], readable = [], hidden = [] } = access;
    const userHome = realPaths([homedir()]).filter((path) => path !== '/');
    const secrets = realPaths([...this.hidden, ...this.toolchains.logins(), ...hidden]).sort(
      (a, b) => b.length - a.length,
    );
    const inSystem = (path: string) => SYSTEM.some((folder) => isWithin(path, folder));
    const mayShow = (path: string) =>
      (!inSystem(path) || userHome.some((each) => isWithin(path, each))) &&
      !userHome.some((each) => isWithin(each, path)) &&
      !secrets.some((secret) => isWithin(path, secret));
    const shown = this.toolchains.paths.filter(mayShow);
    // Paths within other paths are dropped, since each mount slows every start.
    const tools = shown.filter((path) => !shown.some((top) => top !== path && isWithin(path, top)));
    const spellings = this.toolchains.aliases.filter(({ path }) => mayShow(path));
    const taken = [...tools, ...spellings.map(({ path }) => path)];
    const aliases = spellings.filter(
      ({ path }) => !taken.some((top) => top !== path && isWithin(path, top)),
    );
    return [
      ...this.system,
      ...PRIVATE_MOUNTS,
      ...tmp,
      ...userHome.flatMap(cover),
      ...bind('--ro-bind-try', tools),
      ...aliases.flatMap(({ path, target }) => ['--symlink', target, path]),
      ...secrets
        .filter((path) => inSystem(path) || tools.some((tool) => isWithin(path, tool)))
        .flatMap(cover),
      ...bind('--ro-bind', readable),
      ...bind('--bind', writable),
      ...(cwd === '/' ? [] : [...bind('--bind', [cwd]), '--bind', cwd, JOB_WORKSPACE]),
      ...(home ? [...bind('--bind', [home]), '--bind', home, JOB_HOME] : []),
    ];
  }
}
