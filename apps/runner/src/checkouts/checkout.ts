import { execa } from 'execa';
import { chmodSync, existsSync, lstatSync, type Stats } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { GitError } from '#git';
import { Refusal } from '#refusal';
import { quote } from '../processes/shell.js';
import type { Origin } from '../repositories/origin.js';
import type { Environment } from '../sandbox/environment.js';
import type { Access, Sandbox } from '../sandbox/sandbox.js';

const TIME_LIMIT_MS = 10 * 60_000;

/** These settings override whatever a job has configured, in the runner's own git commands. */
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.safecrlf=false',
  'core.useReplaceRefs=false',
  'commit.gpgSign=false',
  'submodule.recurse=false',
  'maintenance.auto=false',
  'gc.auto=0',
];

interface ScriptOptions {
  /** The script's input arrives in variables, so that none of it can be taken for a command. */
  env?: Environment;
  input?: string;
  /** A folder of objects that git is to read as well. */
  objects?: string;
}

/** Git could not do what the runner asked of it in a checkout. */
export class CheckoutError extends Refusal {
  constructor(
    path: string,
    readonly detail: string,
  ) {
    const sentence = `Git failed in ${path} on the runner (${detail}); nothing was removed, so run the card again.`;
    super('ABORTED', 'CHECKOUT_FAILED', sentence);
  }
}

/**
 * A clone that borrows the mirror's objects. A job can put anything in there, so git touches it
 * only from inside the sandbox.
 */
export class Checkout {
  constructor(
    readonly path: string,
    /** Git settings that the runner writes and a job can only read. */
    readonly configPath: string,
    /** The job's `HOME`. */
    readonly home: string,
    readonly origin: Origin,
    private readonly sandbox: Sandbox,
  ) {}

  get access(): Required<Omit<Access, 'home' | 'writable'>> {
    const { mirror, submodulesPath, repository } = this.origin;
    return {
      cwd: this.path,
      readable: [mirror.path, submodulesPath, this.configPath],
      hidden: [repository.url.replace(/^file:\/\//, '')],
      // This replaces the machine's git settings, which may need keys or hooks that a job lacks.
      env: { GIT_CONFIG_NOSYSTEM: '0', GIT_CONFIG_SYSTEM: join(this.configPath, 'system') },
    };
  }

  /**
   * Runs a whole shell script, since starting a sandbox costs more than most git commands do. Input
   * and output are Latin-1, which keeps every byte of a file name.
   */
  async run(script: string, options: ScriptOptions = {}): Promise<string> {
    const attempt = () => this.spawn(script, options, { encoding: 'latin1' });
    let result = await attempt();
    // Git skips a folder that it may not read, with only a warning.
    if (result.stderr.includes('Permission denied')) {
      chmodSync(this.path, 0o755);
      await this.spawn('chmod -R u+rwX .', {}, {});
      result = await attempt();
    }
    if (!result.failed) return result.stdout;
    const said = Buffer.from(result.stderr, 'latin1').toString() || (result.shortMessage ?? '');
    throw new CheckoutError(this.path, new GitError(result.exitCode, '', said).message);
  }

  /** `path` is Latin-1. The result is also unset if it leads through a file or an unreadable folder. */
  stat(path: string): Stats | undefined {
    try {
      return lstatSync(Buffer.concat([Buffer.from(`${this.path}/`), Buffer.from(path, 'latin1')]));
    } catch {
      return undefined;
    }
  }

  /** Turns a path that a job has named into one from the checkout's root. */
  relative(path: string): string {
    const { cwd } = this.sandbox.pathsOf(this.access);
    return relative(path.startsWith(`${this.path}/`) ? this.path : cwd, resolve(cwd, path));
  }

  /** Copies a file out of the checkout. Returns whether it is there. */
  async copyOut(file: string, to: string): Promise<boolean> {
    const output = { stdout: { file: to }, buffer: { stdout: false } };
    return !(await this.spawn('test -f "$file" && cat "$file"', { env: { file } }, output)).failed;
  }

  /** A shell command that serves the checkout's commits to a fetch from outside the sandbox. */
  get uploadPack(): string {
    // In this version of git's protocol, a commit can be asked for without a ref.
    const { prefix, env } = this.confine({ env: { GIT_PROTOCOL: 'version=2' } });
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    return ['env', '-i', ...variables, ...prefix, 'git', 'upload-pack'].map(quote).join(' ');
  }

  private spawn<Output extends object>(script: string, options: ScriptOptions, output: Output) {
    const { prefix, cwd, env } = this.confine(options);
    const [program, ...args] = [...prefix, 'sh', '-euc', script];
    return execa(program, args, {
      cwd,
      env,
      extendEnv: false,
      // The script gets its own session, or it could type into the operator's terminal.
      detached: true,
      input: Buffer.from(options.input ?? '', 'latin1'),
      timeout: TIME_LIMIT_MS,
      reject: false,
      ...output,
    });
  }

  private confine({ env, objects }: ScriptOptions) {
    const { access } = this;
    // Set-up may have installed a filter in HOME, such as nbstripout, without which git adds no file.
    const hasHome = existsSync(this.home);
    return this.sandbox.confine({
      ...access,
      home: hasHome ? this.home : undefined,
      readable: [...access.readable, ...(objects ? [dirname(objects)] : [])],
      env: {
        ...access.env,
        ...env,
        ...(objects && { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) }),
        ...(hasHome && { GIT_CONFIG_GLOBAL: '/dev/null' }),
        LC_ALL: 'C',
        GIT_CEILING_DIRECTORIES: dirname(this.path),
        GIT_LITERAL_PATHSPECS: '1',
        GIT_CONFIG_PARAMETERS: SETTINGS.map(quote).join(' '),
      },
    });
  }
}
