import type { Receipt, ReceiptLine } from '#contracts/board/v1/card';
import { facts } from '../terminal/table.js';
import { indent, shortCommit } from '../terminal/text.js';
import { localTime } from '../terminal/time.js';

const listed = (lines: ReceiptLine[]) =>
  lines.map(({ name, result }) => `${name}: ${result}`).join(', ') || 'none';

export function receiptText(receipt: Receipt): string {
  const { pullRequest, baseBranch, mergedCommit, mergeTime, head, judgedCommit } = receipt;
  const evidence = facts({
    [`Checks at ${shortCommit(head)}`]: listed(receipt.checks),
    [`Verdicts at ${shortCommit(judgedCommit)}`]: listed(receipt.verdicts),
    'Approved by': receipt.approvers.join(', '),
  });
  return `#${pullRequest} merged into ${baseBranch} as ${shortCommit(mergedCommit)}, ${localTime(mergeTime)}\n${indent(evidence)}`;
}
