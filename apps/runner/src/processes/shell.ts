import { spawnSync } from 'node:child_process';

/** `set -e` alone would go on after a line such as `build && test` whose first half has failed. */
const STOP_IF_FAILED = 'yardmaster_code=$?; [ $yardmaster_code = 0 ] || exit $yardmaster_code';

/** Quotes any text as one shell word. */
export const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/**
 * The arguments that run a project's command, with its two outputs joined in the order in which
 * they were written. A script of several lines ends at the first line that fails.
 */
export function shell(command: string): string[] {
  const script = command.includes('\n')
    ? `set -e; ${statementsOf(command).join(`\n${STOP_IF_FAILED}\n`)}`
    : command;
  return ['sh', '-c', `exec 2>&1; ${script}`];
}

/** A statement can span lines, as a loop, a quoted text or a here-document does. */
function statementsOf(script: string): string[] {
  const statements: string[] = [];
  let lines: string[] = [];
  for (const line of script.split('\n')) {
    lines.push(line);
    // With -n the shell only parses. An unfinished statement hides the closing brace, and so fails.
    if (spawnSync('sh', ['-n', '-c', `{ ${lines.join('\n')}\n}`]).status !== 0) continue;
    statements.push(lines.join('\n'));
    lines = [];
  }
  return lines.length > 0 ? [...statements, lines.join('\n')] : statements;
}
