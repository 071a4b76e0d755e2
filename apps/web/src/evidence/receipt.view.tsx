import { Text } from '@mantine/core';
import { IconGitMerge } from '@tabler/icons-react';
import type { Receipt, ReceiptLine } from '#browser-contracts/board/v1/card';
import { Subsection } from '../design/layout.view.js';
import { Mark } from '../design/mark.view.js';
import rows from '../design/rows.module.css';
import { TimeAgo } from '../design/time.view.js';
import { shortCommit } from '../design/words.js';

const listed = (lines: ReceiptLine[]) =>
  lines.map(({ name, result }) => `${name}: ${result}`).join(', ');

export function ReceiptView({ receipt }: { receipt: Receipt }) {
  const { pullRequest, baseBranch, mergedCommit, head, judgedCommit, checksState } = receipt;
  const green = checksState === 'passed' || checksState === 'none';
  return (
    <Subsection title="Receipt" gap={8}>
      <ul className={rows.rows}>
        <li>
          <Mark icon={IconGitMerge} tone={green ? 'special' : 'attention'} label="Merged" />
          <Text inherit flex={1}>
            #{pullRequest} merged into {baseBranch} as{' '}
            <code title={mergedCommit}>{shortCommit(mergedCommit)}</code>
            {!green && ', although its checks had not passed'}
          </Text>
          <Text size="xs" c="dimmed">
            <TimeAgo time={receipt.mergeTime} />
          </Text>
        </li>
        <Line name="Checks" commit={head} text={listed(receipt.checks)} />
        <Line name="Verdicts" commit={judgedCommit} text={listed(receipt.verdicts)} />
        <Line name="Approvals" commit={judgedCommit} text={receipt.approvers.join(', ')} />
      </ul>
    </Subsection>
  );
}

function Line({ name, commit, text }: { name: string; commit: string; text: string }) {
  return (
    <li>
      <Text inherit c="dimmed" w={80}>
        {name}
      </Text>
      <Text inherit flex={1} miw={0}>
        {text || 'None'}
      </Text>
      {text && <code title={commit}>{shortCommit(commit)}</code>}
    </li>
  );
}
