import { claudeProgram } from './claude.program.js';
import { commandProgram } from './command.program.js';
import type { Program } from './program.js';

export const PROGRAMS = new Map<string, Program>([
  ['claude', claudeProgram],
  ['command', commandProgram],
]);

/** The dispatcher sends only what the runner has advertised. */
export function findProgram(name: string): Program {
  const program = PROGRAMS.get(name);
  if (!program) throw new Error(`it has no agent program named ${name}`);
  return program;
}
