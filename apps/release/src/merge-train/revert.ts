import type { EntityManager } from 'typeorm';
import type { RequiredTag } from '#contracts/dispatcher/v1/job';
import type { Transaction } from '#database';
import { checksOf } from '../checks/check.entity.js';
import { ChangeEntity } from '../pull-requests/change.entity.js';
import { problemOf } from '../pull-requests/pull-request-message.js';
import { latestPullOf, PullRequestEntity } from '../pull-requests/pull-request.entity.js';

/**
 * A pull request without a card. It is checked like any other, and needs no approval. It goes to
 * the head of the train, and blocks the cards behind it even while its checks fail.
 */
export interface Revert {
  project: string;
  /** Used in place of a card's key, with the same prefix: `C-revert-3`. */
  key: string;
  title: string;
  /** Empty unless the project has a template for messages. */
  subject: string;
  forkPoints: string[];
  /** The caller has already pushed this branch, at `commit`. */
  branch: string;
  commit: string;
  tags: RequiredTag[];
}

/** This is idempotent. The caller then wakes the project. */
export async function enqueueRevert(tx: Transaction, { key, ...revert }: Revert): Promise<void> {
  const change = { ...revert, card: key, isRevert: true, ready: true, order: '', revision: 1 };
  await tx.createQueryBuilder().insert().into(ChangeEntity).values(change).orIgnore().execute();
}

/** Closes the revert's pull request, which unblocks the train. The caller wakes the project. */
export async function withdrawRevert(tx: Transaction, key: string): Promise<void> {
  await tx.update(ChangeEntity, { card: key, isRevert: true }, { branch: '', commit: null });
}

/** Returns `mergedCommit` once the revert has merged, and `problem` while it needs a person. */
export async function revertStatus(manager: EntityManager, key: string) {
  const pull = await latestPullOf(manager, key);
  if (!pull) return {};
  const checks = await checksOf(manager, pull);
  const problem = problemOf({ pull, checks }) ?? revertProblem(pull);
  return { mergedCommit: pull.mergedCommit, problem };
}

/** No agent fixes a revert, so a conflict or a failed check needs a person. */
export function revertProblem(pull: PullRequestEntity): string | undefined {
  const remedy = `push a fix to ${pull.branch}, or merge it by hand`;
  if (pull.state !== 'open') return undefined;
  if (pull.conflicts.length > 0) return `The revert conflicts with ${pull.baseBranch}; ${remedy}.`;
  return pull.checksState === 'failed' ? `The revert's checks failed; ${remedy}.` : undefined;
}
