import { findTools } from './demos/recorder-sandbox.js';
import { RunnerFolder } from './disk/runner-folder.js';
import { Identity } from './identity.js';
import { Limits } from './limits/limits.js';
import { Programs } from './programs/programs.js';
import { hasGitLfs } from './repositories/lfs.js';
import type { Executables } from './runner-context.js';
import { Sandbox } from './sandbox/sandbox.js';
import { readSettings } from './settings.js';

export interface Diagnosis {
  name: string;
  ok: boolean;
  /** Not every installation needs this check to pass. */
  optional?: boolean;
  message: string;
}

/** Checks whether this machine can run rounds. It calls no model, so it finds a key but does not try it. */
export async function diagnoseRunner(
  home: string,
  programs: Pick<Executables, 'bwrap'>,
): Promise<Diagnosis[]> {
  const folder = new RunnerFolder(home);
  const settings = readSettings(home);
  const { problem } = await Sandbox.probe(programs.bwrap, [home], settings.readable);
  const limits = await Limits.status(folder, settings);
  const { unsandboxed, disposable } = { ...new Identity(folder).read(), ...settings };
  const unconfined = problem !== undefined && Boolean(unsandboxed || disposable);
  const cannotRecord = findTools().problem;
  return [
    {
      name: 'sandbox',
      ok: !problem || unconfined,
      message: unconfined
        ? `Jobs run without a sandbox, ${disposable ? 'because this machine was declared disposable' : 'so agents ask before they act'}.`
        : (problem ?? 'Jobs run inside bubblewrap.'),
    },
    { name: 'limits', ok: limits.inForce, optional: true, message: limits.message },
    ...diagnosePrograms(home),
    {
      name: 'git-lfs',
      ok: hasGitLfs(),
      optional: true,
      message: hasGitLfs()
        ? 'Repositories that use Git LFS can be checked out.'
        : 'git-lfs is missing; install it if a repository keeps files in Git LFS.',
    },
    {
      name: 'recording',
      ok: !cannotRecord,
      optional: true,
      message: cannotRecord ?? 'Chromium and ffmpeg are here, so demo videos can be recorded.',
    },
  ];
}

/** One working program is enough. The others are then optional. */
function diagnosePrograms(home: string): Diagnosis[] {
  const programs = new Programs(new RunnerFolder(home), readSettings(home, {}).programs);
  const offers = programs.offers().filter(({ name }) => name !== 'command');
  const anyWorks = offers.some(({ problem }) => !problem);

  return offers.flatMap(({ name, problem, signInSource, signInHint }): Diagnosis[] => {
    const { title = name, npm, version } = programs.find(name).release?.manifest ?? {};
    const optional = npm ? anyWorks || name !== 'claude' : undefined;
    if (problem) return [{ name, ok: false, optional, message: problem }];
    const found = npm ? `${title} is installed (${npm} ${version}).` : 'It is in runner.json.';
    const message = signInHint ?? `${title} will use ${signInSource}.`;
    return [
      { name, ok: true, message: found },
      { name: `${name} sign-in`, ok: !signInHint, message },
    ];
  });
}
