import type { EntityManager } from 'typeorm';
import type { RequiredTag } from '#contracts/dispatcher/v1/job';
import type { Transaction } from '#database';
import { checksOf } from '../checks/check.entity.js';
import { ChangeEntity } from '../pull-requests/change.entity.js';
import { problemOf } from '../pull-requests/pull-request-message.js';
import { latestPullOf, PullRequestEntity } from '../pull-requests/pull-request.entity.js';

/**
 * A pull request with no card behind it. It is checked like any other and needs no approval. It
 * goes to the head of the train, and holds those behind it even while it is red.
 */
export interface Revert {
  project: string;
  /** Stands where a card's key would, and begins like one: `C-revert-3`. */
  key: string;
  title: string;
  /** Empty unless the project has a template for messages. */
  subject: string;
  forkPoints: string[];
  /** Already pushed, at `commit`. */
  branch: string;
  commit: string;
  tags: RequiredTag[];
}

/** A repeat changes nothing. The caller then wakes the project. */
export async function enqueueRevert(tx: Transaction, { key, ...revert }: Revert): Promise<void> {
  const change = { ...revert, card: key, isRevert: true, ready: true, order: '', revision: 1 };
  await tx.createQueryBuilder().insert().into(ChangeEntity).values(change).orIgnore().execute();
}

/** Closes its pull request, which lets the train go on. The caller then wakes the project. */
export async function withdrawRevert(tx: Transaction, key: string): Promise<void> {
  await tx.update(ChangeEntity, { card: key, isRevert: true }, { branch: '', commit: null });
}

/** `mergedCommit` is set once it has landed, and `problem` while it needs a person. */
export async function revertStatus(manager: EntityManager, key: string) {
  const pull = await latestPullOf(manager, key);
  if (!pull) return {};
  const checks = await checksOf(manager, pull);
  const problem = problemOf({ pull, checks }) ?? revertProblem(pull);
  return { mergedCommit: pull.mergedCommit, problem };
}

/** No fix round comes to a revert, so a person must. */
export function revertProblem(pull: PullRequestEntity): string | undefined {
  const remedy = `push a fix to ${pull.branch}, or merge it by hand`;
  if (pull.state !== 'open') return undefined;
  if (pull.conflicts.length > 0) return `The revert conflicts with ${pull.baseBranch}; ${remedy}.`;
  return pull.checksState === 'failed' ? `The revert's checks failed; ${remedy}.` : undefined;
}
