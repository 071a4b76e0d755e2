import { execa } from 'execa';
import { existsSync, lstatSync, readlinkSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { baseEnvironment, type Environment } from './environment.js';
import { findToolchains, realPaths } from './toolchains.js';

/** A job sees only these folders and the operator's tools. /run and /var are left out: they hold sockets. */
const SYSTEM = '/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /sys /nix/store'.split(' ');

/** These are hidden, because a runner that is root owns them, and so would its jobs. */
const SYSTEM_SECRETS = '/etc/shadow /etc/shadow- /etc/gshadow /etc/ssh /etc/ssl/private'.split(' ');

const ISOLATION = ['--unshare-all', '--share-net', '--die-with-parent', '--cap-drop', 'ALL'];
const PRIVATE_MOUNTS = ['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'];

/** What one process may reach, beyond the system. */
export interface Access {
  cwd: string;
  writable?: string[];
  readable?: string[];
  hidden?: string[];
  env?: Environment;
}

/** How to start a process within an Access. Without a sandbox the prefix is empty. */
export interface Confinement {
  prefix: string[];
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
  private readonly toolchains = findToolchains();
  private readonly system = SYSTEM.filter((path) => existsSync(path)).flatMap((path) =>
    lstatSync(path).isSymbolicLink()
      ? ['--symlink', readlinkSync(path), path]
      : ['--ro-bind', path, path],
  );

  private constructor(
    private bwrap: string | undefined,
    private readonly hidden: string[],
  ) {}

  static async probe(bwrap: string | undefined, hidden: string[]): Promise<Sandbox> {
    const sandbox = new Sandbox(bwrap, [...SYSTEM_SECRETS, ...hidden.map((path) => resolve(path))]);
    const agree =
      'or start the runner with --unsandboxed (agents ask before they act) or --disposable (they do not)';
    if (!bwrap) {
      sandbox.problem = `There is no sandbox, because bubblewrap is not installed; install it (Linux only), ${agree}.`;
      return sandbox;
    }
    const { prefix, env } = sandbox.confine({ cwd: '/' });
    const options = { env, extendEnv: false, reject: false, timeout: 30_000 };
    const probe = await execa(bwrap, [...prefix.slice(1), 'true'], options);
    if (probe.failed) {
      const cause = probe.stderr.split('\n')[0] || (probe.code ?? 'it said nothing');
      sandbox.problem = `The sandbox does not start (${cause}); let this user create user namespaces, ${agree}.`;
      sandbox.bwrap = undefined;
    }
    return sandbox;
  }

  confine(access: Access): Confinement {
    return {
      prefix: this.bwrap ? [this.bwrap, ...ISOLATION, ...this.mounts(access), '--'] : [],
      cwd: access.cwd,
      env: { ...baseEnvironment(), ...this.toolchains.env, ...access.env },
    };
  }

  /** A later mount lies over an earlier one. */
  private mounts({ cwd, writable = [], readable = [], hidden = [] }: Access): string[] {
    const userHome = realPaths([homedir()]).filter((path) => path !== '/');
    const secrets = realPaths([...this.hidden, ...hidden]).sort((a, b) => b.length - a.length);
    const inSystem = (path: string) => SYSTEM.some((folder) => isWithin(path, folder));
    const shown = this.toolchains.paths.filter(
      (path) =>
        (!inSystem(path) || userHome.some((home) => isWithin(path, home))) &&
        !userHome.some((home) => isWithin(home, path)) &&
        !secrets.some((secret) => isWithin(path, secret)),
    );
    // Paths within other paths are dropped, since each mount slows every start.
    const tools = shown.filter((path) => !shown.some((top) => top !== path && isWithin(path, top)));
    return [
      ...this.system,
      ...PRIVATE_MOUNTS,
      ...userHome.flatMap(cover),
      // resolv.conf is often a link into /run.
      ...bind('--ro-bind-try', [...tools, ...realPaths(['/etc/resolv.conf'])]),
      ...secrets
        .filter((path) => inSystem(path) || tools.some((tool) => isWithin(path, tool)))
        .flatMap(cover),
      ...bind('--ro-bind', readable),
      ...bind('--bind', writable),
      ...['--chdir', cwd],
    ];
  }
}
