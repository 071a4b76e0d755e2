import type { Receipt } from '#contracts/board/v1/card';
import type { PullRequest } from '#contracts/release/v1/pull_request';
import { currentVerdicts } from '../snapshots/judgement.js';
import type { CardSituation } from '../storage/situation-reader.js';

/** What a pull request merged on, as it is stored: with its time as text. */
export type StoredReceipt = Omit<Receipt, 'mergeTime'> & { mergeTime: string };

export function receiptOf(situation: CardSituation, merged: PullRequest): StoredReceipt {
  const { number, head, judgedCommit, baseBranch } = merged;
  const approvals = situation.card.approvals.filter(({ commit }) => commit === judgedCommit);
  return {
    ...{ pullRequest: number, head, judgedCommit, baseBranch },
    mergedCommit: merged.mergedCommit ?? head,
    mergeTime: situation.now.toISOString(),
    checksState: merged.checksState,
    checks: merged.checks.map(({ name, state }) => ({ name, result: state })),
    verdicts: currentVerdicts(situation).map(({ agent, verdict }) => ({
      name: agent,
      result: verdict ?? '',
    })),
    approvers: [...new Set(approvals.map(({ person }) => person))],
  };
}
