import type { RoundTask } from '#contracts/dispatcher/v1/job';
import type { AcpProfile } from './acp.session.js';
import type { Package } from './package.js';
import type { Equipment, Places, Program, Round } from './program.js';
import type { SignIn } from './sign-in.js';

interface Particulars {
  release: Package;
  signIn: SignIn;
  /** Keeps its settings in `scratch`, which it may write to. */
  equip: (task: RoundTask, places: Places) => Omit<Equipment, 'writable'>;
  profile: (round: Round) => Omit<AcpProfile, 'title' | 'notSignedIn'>;
}

/** A program that the runner installs from npm, and drives through the Agent Client Protocol. */
export function packagedProgram({ release, signIn, equip, profile }: Particulars): Program {
  return {
    release,
    signIn,
    problem: release.problem,

    equip(task, places) {
      // A program renews its sign-in, after which the old one is void.
      const { file } = signIn;
      return { ...equip(task, places), writable: [places.scratch, ...(file ? [file] : [])] };
    },

    async run(round) {
      const { runAcpRound } = await import('./acp.round.js');
      const { title } = release.facts;
      return runAcpRound(round, { title, notSignedIn: signIn.missing, ...profile(round) });
    },
  };
}
