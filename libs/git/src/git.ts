import { execa } from 'execa';
import { proxyVariables } from '#company-proxy';
import { trySignal } from '#signals';

const DEFAULT_TIMEOUT_MS = 10 * 60_000;

/** The machine's git config still supplies credentials, but cannot sign, run hooks or prune. */
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'commit.gpgSign=false',
  'push.gpgSign=false',
  'push.followTags=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'protocol.ext.allow=never',
  'user.name=Yardmaster',
  'user.email=yardmaster@localhost',
].flatMap((setting) => ['-c', setting]);

export interface Remote {
  url: string;
  /** The value of the Authorization header, if there is one. It may expire, so each command asks. */
  authorization(): Promise<string | undefined>;
}

interface RunOptions {
  input?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Returns at most this many characters of the output, and stops reading there. */
  cutAfter?: number;
  /** The command reaches the remote without naming it, as one in a partial clone does. */
  fetches?: boolean;
  env?: Record<string, string>;
  /** The encoding of input and output. `latin1` preserves file names that are not UTF-8. */
  encoding?: 'utf8' | 'latin1';
}

export class GitError extends Error {
  override readonly name = 'GitError';

  constructor(
    readonly exitCode: number | undefined,
    readonly stdout: string,
    readonly stderr: string,
  ) {
    const lines = stderr.split('\n').map((line) => line.trim());
    const cause = lines.find((line) => /^(fatal|error|!)/.test(line)) ?? lines.find(Boolean);
    super(cause?.replace(/^(fatal|error): /, '') ?? `git exited with ${exitCode}`);
  }
}

/** Passes the credential in the environment, so it shows in no process list and no file. */
async function credentialVariables(remote: Remote): Promise<Record<string, string>> {
  const authorization = await remote.authorization();
  if (!authorization) return {};
  return {
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: `http.${remote.url}.extraHeader`,
    GIT_CONFIG_VALUE_0: `Authorization: ${authorization}`,
    // After a redirect, git would send the header to the new host as well.
    GIT_CONFIG_KEY_1: `http.${remote.url}.followRedirects`,
    GIT_CONFIG_VALUE_1: 'false',
  };
}

/** Runs git in a repository that Yardmaster made itself. It never prompts. */
export class Git {
  /** A command that names the remote's URL gets its credential. */
  constructor(
    readonly folder: string,
    private readonly remote?: Remote,
  ) {}

  /** Returns standard output without its last newline. Throws a GitError unless git exits 0. */
  async run(args: string[], options: RunOptions = {}): Promise<string> {
    const { remote } = this;
    const { cutAfter, encoding = 'utf8' } = options;
    const reachesRemote = remote && (options.fetches || args.includes(remote.url));
    const access = {
      ...proxyVariables(remote?.url ?? args.find((arg) => /^https?:/i.test(arg))),
      ...(reachesRemote && (await credentialVariables(remote))),
    };
    const git = execa('git', [...SETTINGS, ...args], {
      ...this.spawning(options, access),
      encoding,
      reject: false,
      ...(cutAfter && { maxBuffer: { stdout: cutAfter } }),
    });
    // Git's transport program outlives a killed git, and would keep its pipes open.
    git.once('exit', () => git.killed && git.pid && trySignal(-git.pid, 'SIGTERM'));
    const result = await git;
    const { stdout } = result;
    if (!result.failed || (cutAfter && result.isMaxBuffer)) return stdout;
    if (result.timedOut) throw new GitError(undefined, stdout, 'no answer in time');
    const said = result.exitCode === undefined ? result.shortMessage : result.stderr;
    throw new GitError(result.exitCode, stdout, said ?? '');
  }

  /** Yields the output of a local command in pieces, for output that may not fit in memory. */
  async *stream(args: string[], options: RunOptions = {}): AsyncIterable<Buffer> {
    const spawning = { ...this.spawning(options), buffer: { stdout: false }, reject: false };
    const git = execa('git', [...SETTINGS, ...args], spawning);
    yield* git.stdout;
    const { failed, exitCode, stderr } = await git;
    if (failed) throw new GitError(exitCode, '', stderr);
  }

  /** Runs a command that answers by its exit code, such as `merge-base --is-ancestor`. */
  async test(args: string[], options?: RunOptions): Promise<boolean> {
    return (await this.runUnlessNo(args, options)) !== undefined;
  }

  /** The commit that a ref names, if there is one. */
  resolve(ref: string): Promise<string | undefined> {
    return this.runUnlessNo(['rev-parse', '-q', '--verify', '--end-of-options', `${ref}^{commit}`]);
  }

  private spawning({ input = '', signal, timeoutMs, env, encoding }: RunOptions, access = {}) {
    return {
      cwd: this.folder,
      env: {
        ...access,
        GIT_TERMINAL_PROMPT: '0',
        LC_ALL: 'C',
        GIT_DIR: undefined,
        GIT_WORK_TREE: undefined,
        GIT_INDEX_FILE: undefined,
        ...env,
      },
      input: Buffer.from(input, encoding),
      cancelSignal: signal,
      timeout: timeoutMs ?? DEFAULT_TIMEOUT_MS,
      // In its own session, ssh finds no terminal to prompt on, and the group can be killed.
      detached: true,
    };
  }

  /** Like `run`, but returns nothing if git exits 1, which means "no" or "not found". */
  async runUnlessNo(args: string[], options?: RunOptions): Promise<string | undefined> {
    try {
      return await this.run(args, options);
    } catch (error) {
      if (error instanceof GitError && error.exitCode === 1) return undefined;
      throw error;
    }
  }
}
