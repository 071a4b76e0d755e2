import type { Command } from 'commander';
import type { ForgeSettings } from '#contracts/release/v1/forge';
import { readSecret } from './forge-options.js';

export interface ConventionOptions {
  base?: string;
  commitAuthor?: string;
  signCommits?: boolean;
  signingKeyFile?: string;
}

/** The team's git conventions that the release service keeps. */
export function withConventions(command: Command): Command {
  return command
    .option('--base <branch>', "the branch that cards merge into; '' is the repository's default")
    .option('--commit-author <identity>', "'NAME <EMAIL>' on every commit; '' is the default")
    .option('--sign-commits', 'sign commits with an SSH key that no job can read')
    .option('--no-sign-commits', 'leave commits unsigned')
    .option('--signing-key-file <path>', 'sign commits with the SSH private key in this file');
}

export async function conventionsOf(options: ConventionOptions) {
  const { base: baseBranch, commitAuthor, signingKeyFile } = options;
  if (signingKeyFile !== undefined && options.signCommits === false) {
    throw new Error('A signing key turns signing on; leave out --no-sign-commits or the key.');
  }
  const signingKey = await readSecret(signingKeyFile);
  if (signingKey?.trim() === '') {
    throw new Error("The signing key's file is empty; name one that holds an OpenSSH private key.");
  }
  const signCommits = signingKey ? true : options.signCommits;
  return { settings: { baseBranch, commitAuthor, signCommits }, signingKey };
}

export function conventionProperties(settings: ForgeSettings) {
  return {
    'Base branch': settings.baseBranch,
    'Commit author': settings.effectiveCommitAuthor,
    'Signed commits': settings.signCommits ? 'on' : 'off',
    'Signing key': settings.signCommits && settings.signingPublicKey,
  };
}
