import {
  IconAlertTriangle,
  IconCircleCheck,
  IconCircleOff,
  IconCircleX,
  IconGitBranch,
  IconGitMerge,
  IconGitPullRequest,
  IconGitPullRequestClosed,
  IconGitPullRequestDraft,
  IconProgress,
  IconStack2,
} from '@tabler/icons-react';
import type { Card, PullRequestSummary } from '#browser-contracts/board/v1/card';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import { capitalised } from '../design/words.js';

const STATES: Record<string, MarkStyle> = {
  draft: { icon: IconGitPullRequestDraft },
  open: { icon: IconGitPullRequest },
  merged: { icon: IconGitMerge, tone: 'special' },
  closed: { icon: IconGitPullRequestClosed },
};

const CHECKS: Record<string, MarkStyle & { name: string }> = {
  pending: { name: 'Checks pending', icon: 'pulse', tone: 'attention' },
  passed: { name: 'Checks passed', icon: IconCircleCheck, tone: 'good' },
  failed: { name: 'Checks failed', icon: IconCircleX, tone: 'bad' },
  none: { name: 'No checks', icon: IconCircleOff },
};

const UNFINISHED = { name: 'Unfinished', icon: IconProgress, tone: 'attention' } as const;

export function PullRequestMark({ number, state }: { number: number; state: string }) {
  const look = STATES[state];
  return (
    look && (
      <Mark {...look}>
        {capitalised(state)} #{number}
      </Mark>
    )
  );
}

export function ChecksMark({ pull, bare }: { pull: PullRequestSummary; bare?: boolean }) {
  const look =
    pull.unfinished && pull.checksState !== 'failed' ? UNFINISHED : CHECKS[pull.checksState];
  // A draft is not checked until its round has finished.
  if (!look || (pull.state === 'draft' && pull.checksState === 'pending')) return null;
  return bare ? <Mark {...look} label={look.name} /> : <Mark {...look}>{look.name}</Mark>;
}

export function PullRequestMarks({ pull }: { pull: PullRequestSummary }) {
  const undecided = pull.state === 'draft' || pull.state === 'open';
  return (
    <>
      <PullRequestMark number={pull.number} state={pull.state} />
      {undecided && <ChecksMark pull={pull} />}
      {undecided && pull.conflict && (
        <Mark icon={IconAlertTriangle} tone="bad">
          Conflict
        </Mark>
      )}
    </>
  );
}

export function StackedMark({ card: { stackedOn, closeTime } }: { card: Card }) {
  return stackedOn && !closeTime ? <Mark icon={IconStack2}>Stacked on {stackedOn}</Mark> : null;
}

export function BaseMark({ card: { baseBranch } }: { card: Card }) {
  return baseBranch ? <Mark icon={IconGitBranch}>Into {baseBranch}</Mark> : null;
}
