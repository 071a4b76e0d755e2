import type { RoundTask } from '#contracts/dispatcher/v1/job';
import type { Environment } from '../sandbox/environment.js';
import type { SignIn } from '../sign-ins/sign-in.js';
import type { AcpProfile } from './acp/session.js';
import { loadAcp } from './configured-program.js';
import type { Package } from './package.js';
import type { ProgramCommand, ProgramPaths, Program, Round } from './program.js';

interface PackagedProgram {
  release: Package;
  signIn: SignIn;
  notSignedIn: string;
  /** Writes the program's settings to `scratch`, which the program may write to as well. */
  prepare: (
    task: RoundTask,
    paths: ProgramPaths,
    modelVariables: Environment,
  ) => Omit<ProgramCommand, 'writable'>;
  profile: (round: Round) => Omit<AcpProfile, 'title' | 'notSignedIn'>;
}

/** A program that the runner installs from npm, and drives through the Agent Client Protocol. */
export function packagedProgram({ prepare, profile, ...program }: PackagedProgram): Program {
  const { release, notSignedIn } = program;
  return {
    ...program,
    problem: release.problem,

    prepare: (task, paths, modelVariables) => ({
      ...prepare(task, paths, modelVariables),
      writable: [paths.scratch],
    }),

    async run(round) {
      const { runAcpRound } = await loadAcp();
      return runAcpRound(round, { title: release.manifest.title, notSignedIn, ...profile(round) });
    },
  };
}
