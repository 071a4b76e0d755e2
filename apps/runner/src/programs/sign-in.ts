import { pbkdf2Sync } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { pickVariables } from '../sandbox/environment.js';

/** This makes it expensive to guess a key that a person chose. */
const ITERATIONS = 50_000;

/** An agent can write to a sign-in file, and a real one is far smaller than this. */
const LARGEST_FILE_BYTES = 64 * 1024;

/** A JSON string that is too long to be a name, a scope or a date. */
const TOKEN = /(?<=")[\w.~+/=-]{32,}(?=")/g;

/** How a program proves its account: by a key in the runner's environment, or else by a file. */
export class SignIn {
  private digest?: string;

  constructor(
    private readonly keys: string[],
    /** The sentence for a runner that has neither a key nor the file. */
    readonly missing: string,
    /** Where the program keeps the sign-in of the runner's user. */
    private readonly path?: string,
  ) {}

  get variable(): string | undefined {
    return this.keys.find((name) => process.env[name]);
  }

  get file(): string | undefined {
    const { variable, path } = this;
    return !variable && path && existsSync(path) ? realpathSync(path) : undefined;
  }

  /** A digest that is the same on every runner with these keys. A file has none, as its tokens change. */
  get account(): string | undefined {
    if (!this.variable) return undefined;
    const keys = Object.values(pickVariables(this.keys)).join('\n');
    this.digest ??= pbkdf2Sync(keys, 'yardmaster', ITERATIONS, 12, 'sha256').toString('hex');
    return this.digest;
  }

  /** Returns the program's variables (`settings` of the runner's, its keys and `own`) and what to mask. */
  environment(settings: string[], own: Record<string, string | undefined> = {}) {
    const keys = pickVariables(this.keys);
    const env = { ...pickVariables(settings), ...keys };
    for (const [name, value] of Object.entries(own)) if (value) env[name] = value;
    return { env, secrets: [...Object.values(keys), ...this.tokensInFile()] };
  }

  private tokensInFile(): string[] {
    const { file } = this;
    if (!file || statSync(file).size > LARGEST_FILE_BYTES) return [];
    return readFileSync(file, 'utf8').match(TOKEN) ?? [];
  }
}
