import type { RoundTask } from '#contracts/dispatcher/v1/job';
import type { AcpProfile } from './acp/session.js';
import { loadAcp } from './configured-program.js';
import type { Package } from './package.js';
import type { ProgramCommand, ProgramPaths, Program, Round } from './program.js';
import type { SignIn } from './sign-in.js';

interface PackagedProgram {
  release: Package;
  signIn: SignIn;
  /** Writes the program's settings to `scratch`, which the program may write to as well. */
  prepare: (task: RoundTask, paths: ProgramPaths) => Omit<ProgramCommand, 'writable'>;
  profile: (round: Round) => Omit<AcpProfile, 'title' | 'notSignedIn'>;
}

/** A program that the runner installs from npm, and drives through the Agent Client Protocol. */
export function packagedProgram({ release, signIn, prepare, profile }: PackagedProgram): Program {
  return {
    release,
    signIn,
    problem: release.problem,

    prepare(task, paths) {
      // The sign-in file is writable, because a program renews its token and the old one is then void.
      const { file } = signIn;
      return { ...prepare(task, paths), writable: [paths.scratch, ...(file ? [file] : [])] };
    },

    async run(round) {
      const { runAcpRound } = await loadAcp();
      const { title } = release.manifest;
      return runAcpRound(round, { title, notSignedIn: signIn.missing, ...profile(round) });
    },
  };
}
