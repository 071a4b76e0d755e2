import type { RoundTask } from '#contracts/dispatcher/v1/job';
import type { AcpProfile } from './acp/session.js';
import type { Package } from './package.js';
import type { ProgramCommand, ProgramPaths, Program, Round } from './program.js';
import type { SignIn } from './sign-in.js';

interface PackagedProgram {
  release: Package;
  signIn: SignIn;
  /** Keeps its settings in `scratch`, which it may write to. */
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
      // A program renews its sign-in, after which the old one is void.
      const { file } = signIn;
      return { ...prepare(task, paths), writable: [paths.scratch, ...(file ? [file] : [])] };
    },

    async run(round) {
      const { runAcpRound } = await import('./acp.round.js');
      const { title } = release.manifest;
      return runAcpRound(round, { title, notSignedIn: signIn.missing, ...profile(round) });
    },
  };
}
