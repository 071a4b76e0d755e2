import { randomBytes } from 'node:crypto';
import type { RoundTask } from '#contracts/dispatcher/v1/job';
import type { Program as Offer } from '#contracts/dispatcher/v1/runner';
import type { RunnerFolder } from '../disk/runner-folder.js';
import type { ModelAccess } from '../model/route.js';
import { NotSignedIn } from '../outcomes.js';
import { Account } from '../sign-ins/account.js';
import { KeyStore } from '../sign-ins/key-store.js';
import { claudeProgram } from './claude.js';
import { codexProgram } from './codex.js';
import { commandProgram } from './command.js';
import { configuredProgram, type ProgramSettings } from './configured-program.js';
import { geminiProgram } from './gemini.js';
import { opencodeProgram } from './opencode.js';
import type { Program, ProgramCommand, ProgramPaths } from './program.js';

export const BUILT_IN = new Map<string, Program>([
  ['claude', claudeProgram],
  ['codex', codexProgram],
  ['gemini', geminiProgram],
  ['opencode', opencodeProgram],
  ['command', commandProgram],
]);

/** The agent programs of one runner. */
export class Programs {
  readonly all = new Map(BUILT_IN);
  readonly accounts = new Map<string, Account>();
  /** This is called when a model has refused a sign-in, which changes the offers. */
  onRefusal?: () => void;

  constructor(
    private readonly folder: RunnerFolder,
    configured: Record<string, ProgramSettings> = {},
  ) {
    for (const [name, settings] of Object.entries(configured)) {
      this.all.set(name, configuredProgram(name, settings));
    }
    for (const [name, { signIn, notSignedIn = '' }] of this.all) {
      if (!signIn) continue;
      this.accounts.set(name, new Account(signIn, new KeyStore(folder, name), notSignedIn));
    }
  }

  offers(): Offer[] {
    return [...this.all].map(([name, program]) => {
      const offer = this.accounts.get(name)?.offer();
      return { name, ...offer, problem: program.problem(this.folder) ?? offer?.problem };
    });
  }

  /** The model keys that this runner has, each with a name for a sentence. */
  keys(): [name: string, value: string][] {
    return [...this.accounts].flatMap(([name, account]) =>
      account.keys().map((key): [string, string] => [`the key of ${name}`, key]),
    );
  }

  /** Says how to start a round's program with a new placeholder, and what its model proxy needs. */
  prepare(task: RoundTask, paths: ProgramPaths): ProgramCommand & { model?: ModelAccess } {
    const program = this.find(task.program);
    const connection = this.accounts.get(task.program)?.connect();
    if (!connection) return program.prepare(task, paths, {});
    if (typeof connection === 'string') throw new NotSignedIn(connection);

    const placeholder = `yardmaster-placeholder-${randomBytes(24).toString('hex')}`;
    const variables = connection.environment({ url: paths.modelUrl, placeholder });
    const { routes, keys } = connection;
    const command = program.prepare(task, paths, variables);
    return {
      ...command,
      env: { ...command.env, ...variables },
      // Without a sandbox, anybody on the machine who read the placeholder could use the proxy.
      secrets: [placeholder, ...keys],
      model: { placeholder, routes, secrets: keys },
    };
  }

  /** Holds the program's rounds back, if the attempt that began at `start` had the present key. */
  noteRefusal(name: string, sentence: string, start: number): void {
    this.accounts.get(name)?.noteRefusal(sentence, start);
    this.onRefusal?.();
  }

  /** The dispatcher sends only what the runner has advertised. */
  find(name: string): Program {
    const program = this.all.get(name);
    if (!program) throw new Error(`it has no agent program named ${name}`);
    return program;
  }
}
