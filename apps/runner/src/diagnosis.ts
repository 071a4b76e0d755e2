import { RunnerFolder } from './disk/runner.folder.js';
import { Identity } from './identity.js';
import type { Executables } from './machine.js';
import { claudeProgram, findSignIn, NOT_SIGNED_IN } from './programs/claude.program.js';
import { Sandbox } from './sandbox/sandbox.js';

export interface Diagnosis {
  name: string;
  ok: boolean;
  message: string;
}

/** Whether this machine can run rounds. It calls no model, so a key is found and not tried. */
export async function diagnoseRunner(
  home: string,
  programs: Pick<Executables, 'bwrap'>,
): Promise<Diagnosis[]> {
  const folder = new RunnerFolder(home);
  const { problem } = await Sandbox.probe(programs.bwrap, [home]);
  const unconfined = problem !== undefined && new Identity(folder).read().disposable === true;
  const notInstalled = claudeProgram.problem(folder);
  const signIn = findSignIn();
  return [
    {
      name: 'sandbox',
      ok: !problem || unconfined,
      message: unconfined
        ? 'Jobs run without a sandbox, because this machine was declared disposable.'
        : (problem ?? 'Jobs run inside bubblewrap.'),
    },
    { name: 'claude', ok: !notInstalled, message: notInstalled ?? 'Claude Code is installed.' },
    {
      name: 'claude sign-in',
      ok: signIn !== undefined,
      message: signIn ? `Claude Code will use ${signIn.variable ?? signIn.file}.` : NOT_SIGNED_IN,
    },
  ];
}
