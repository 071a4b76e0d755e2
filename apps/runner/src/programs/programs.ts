import type { RunnerFolder } from '../disk/runner-folder.js';
import { claudeProgram } from './claude.js';
import { codexProgram } from './codex.js';
import { commandProgram } from './command.js';
import { configuredProgram, type ProgramSettings } from './configured-program.js';
import { geminiProgram } from './gemini.js';
import { opencodeProgram } from './opencode.js';
import type { Program } from './program.js';

export const BUILT_IN = new Map<string, Program>([
  ['claude', claudeProgram],
  ['codex', codexProgram],
  ['gemini', geminiProgram],
  ['opencode', opencodeProgram],
  ['command', commandProgram],
]);

/** Only a packaged program gets a hint. A configured one that lacks a key has a `problem` instead. */
const signInHintOf = ({ release, signIn }: Program) =>
  release && signIn && !signIn.variable && !signIn.file ? signIn.missing : undefined;

/** The agent programs of one runner. */
export class Programs {
  readonly all = new Map(BUILT_IN);

  constructor(configured: Record<string, ProgramSettings> = {}) {
    for (const [name, settings] of Object.entries(configured)) {
      this.all.set(name, configuredProgram(name, settings));
    }
  }

  offers(folder: RunnerFolder) {
    return [...this.all].map(([name, program]) => ({
      name,
      problem: program.problem(folder),
      account: program.signIn?.account,
      signInHint: signInHintOf(program),
    }));
  }

  /** The model keys that this runner has, each with a name for a sentence. */
  keys(): [name: string, value: string][] {
    return [...this.all].flatMap(([name, { signIn }]) =>
      (signIn?.environment([]).secrets ?? []).map((key): [string, string] => [
        `the key of ${name}`,
        key,
      ]),
    );
  }

  /** The dispatcher sends only what the runner has advertised. */
  find(name: string): Program {
    const program = this.all.get(name);
    if (!program) throw new Error(`it has no agent program named ${name}`);
    return program;
  }
}
