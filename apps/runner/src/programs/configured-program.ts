import { existsSync } from 'node:fs';
import { pickVariables } from '../sandbox/environment.js';
import type { RunnerSettings } from '../settings.js';
import { configuredSignIn } from '../sign-ins/configured-sign-in.js';
import { GUIDANCE, type Program, type Round } from './program.js';

export type ProgramSettings = RunnerSettings['programs'][string];

let acp: Promise<typeof import('./acp/round.js')> | undefined;

/** The ACP SDK takes longer to load than the rest of a holder, and only some jobs need it. */
export const loadAcp = () => (acp ??= import('./acp/round.js'));

const notSignedIn = (name: string) =>
  `${name} is not signed in on the runner; name its key under programs.${name}.keys in runner.json, and run \`yardmaster agent login ${name}\` there.`;

/** Any program that speaks the Agent Client Protocol, as runner.json describes it. */
export function configuredProgram(name: string, settings: ProgramSettings): Program {
  const { command, keys, variables, readable } = settings;
  const signIn = configuredSignIn(name, keys);
  const login = `yardmaster agent login ${name}${keys.length > 1 ? ' --as NAME' : ''}`;
  return {
    signIn,
    notSignedIn: `${name} needs ${signIn.variables.join(' and ')}; run \`${login}\` on the runner, or start the runner with that set.`,
    problem() {
      const absent = readable.find((path) => !existsSync(path));
      return (
        absent &&
        `${name} needs ${absent}, which is not there; correct programs.${name}.readable in runner.json.`
      );
    },
    prepare: () => ({ argv: command, readable, env: pickVariables(variables) }),
    run: runConfigured,
  };
}

/** Runs a configured program in the holder. It needs no settings, since the spec has its command. */
export async function runConfigured(round: Round) {
  const { runAcpRound } = await loadAcp();
  const { program, model } = round.task;
  const brief = { ...round.brief, text: `${GUIDANCE}\n\n${round.brief.text}` };
  return runAcpRound(
    { ...round, brief },
    { title: program, notSignedIn: notSignedIn(program), model },
  );
}
