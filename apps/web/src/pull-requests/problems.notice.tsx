import { IconAlertTriangle } from '@tabler/icons-react';
import type { PullRequest } from '#browser-contracts/release/v1/pull_request';
import { Notice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';

export function Problems({ pull: { problem, conflicts, baseBranch } }: { pull: PullRequest }) {
  return (
    <>
      {problem && (
        <Notice icon={IconAlertTriangle} tone="attention">
          <Sentence text={problem} />
        </Notice>
      )}
      {conflicts.length > 0 && (
        <Notice icon={IconAlertTriangle} tone="bad">
          The branch conflicts with {baseBranch} in {conflicts.join(', ')}.
        </Notice>
      )}
    </>
  );
}
