import { recordingProblem } from './demos/recording.plan.js';
import { RunnerFolder } from './disk/runner.folder.js';
import { Identity } from './identity.js';
import type { Executables } from './machine.js';
import { diagnosePrograms } from './programs/programs.diagnosis.js';
import { hasGitLfs } from './repositories/lfs.js';
import { Sandbox } from './sandbox/sandbox.js';
import { readSettings } from './settings.file.js';

export interface Diagnosis {
  name: string;
  ok: boolean;
  /** Not everyone needs it. */
  optional?: boolean;
  message: string;
}

/** Whether this machine can run rounds. It calls no model, so a key is found and not tried. */
export async function diagnoseRunner(
  home: string,
  programs: Pick<Executables, 'bwrap'>,
): Promise<Diagnosis[]> {
  const folder = new RunnerFolder(home);
  const { problem } = await Sandbox.probe(programs.bwrap, [home]);
  const { unsandboxed, disposable } = { ...new Identity(folder).read(), ...readSettings(home) };
  const unconfined = problem !== undefined && Boolean(unsandboxed || disposable);
  const cannotRecord = recordingProblem();
  return [
    {
      name: 'sandbox',
      ok: !problem || unconfined,
      message: unconfined
        ? `Jobs run without a sandbox, ${disposable ? 'because this machine was declared disposable' : 'so agents ask before they act'}.`
        : (problem ?? 'Jobs run inside bubblewrap.'),
    },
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
