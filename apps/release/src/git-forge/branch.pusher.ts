import { isAbsolute } from 'node:path';
import { GitError } from '#git';
import { checkoutInTheWay } from './checkout.guard.js';
import type { Mirror } from './mirror.js';

const PUSH_TIMEOUT_MS = 2 * 60_000;
const LONGEST_REASON = 500;

/** A checked-out branch moves together with its files, and only if they are unchanged. */
const RECEIVE_IN_CHECKOUT =
  'git -c receive.denyCurrentBranch=updateInstead -c receive.denyDeleteCurrent=refuse receive-pack';

/** `overtaken`: the branch is not where it was last seen. */
export type Push = 'pushed' | 'overtaken' | { refusal: string };

export interface Move {
  branch: string;
  from: string;
  to: string;
}

/** Moves a branch of the repository forward, never by force. */
export async function fastForward(mirror: Mirror, move: Move): Promise<Push> {
  try {
    const refusal = isAbsolute(mirror.url) && (await checkoutInTheWay(mirror, move));
    if (refusal) return { refusal };
    const report = await push(mirror, [], `${move.to}:refs/heads/${move.branch}`);
    if (report.includes('[up to date]')) return 'overtaken';
    await mirror.notePushed(move.branch, move.to);
    return 'pushed';
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.stdout.includes('\t[rejected]')) return 'overtaken';
    return {
      refusal: `The repository refused the push to ${move.branch} (${reasonOf(error)}); put that right there, and the merge goes on by itself.`,
    };
  }
}

/** Throws a GitError if the branch has moved on from `head`, or somebody has it checked out. */
export async function deleteBranch(mirror: Mirror, branch: string, head: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  await push(mirror, [`--force-with-lease=${ref}:${head}`], `:${ref}`);
}

/** Takes no signal: a push that was cut short could leave a person's checkout half updated. */
function push({ git, url }: Mirror, options: string[], refspec: string): Promise<string> {
  const receiver = isAbsolute(url) ? [`--receive-pack=${RECEIVE_IN_CHECKOUT}`] : [];
  return git.run(['push', '--porcelain', ...receiver, ...options, '--', url, refspec], {
    timeoutMs: PUSH_TIMEOUT_MS,
  });
}

/** Git's own reason, and whatever a hook printed. */
function reasonOf({ stdout, stderr, message }: GitError): string {
  const reason = /\[remote rejected\] \((.*)\)/.exec(stdout)?.[1] ?? message;
  const said = [...stderr.matchAll(/^remote: (.*\S)/gm)].map(([, line]) => line).join(' ');
  return (said ? `${reason}: ${said}` : reason).replaceAll('\0', '').slice(0, LONGEST_REASON);
}
