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
  const folder = new RunnerFolder(home);
  const programs = [...new Programs(readSettings(home, {}).programs).all]
    .filter(([name]) => name !== 'command')
    .map(([name, program]) => ({ ...program, name, problem: program.problem(folder) }));
  const anyWorks = programs.some(({ problem }) => !problem);

  return programs.flatMap(({ name, problem, release, signIn }): Diagnosis[] => {
    if (!release) return [{ name, ok: !problem, message: problem ?? 'It is in runner.json.' }];
    const optional = anyWorks || name !== 'claude';
    if (problem) return [{ name, ok: false, optional, message: problem }];
    const { title, version } = release.manifest;
    const used = signIn?.variable ?? signIn?.file;
    const message = used ? `${title} will use ${used}.` : (signIn?.missing ?? '');
    return [
      { name, ok: true, message: `${title} is installed (${release.manifest.npm} ${version}).` },
      { name: `${name} sign-in`, ok: used !== undefined, message },
    ];
  });
}
