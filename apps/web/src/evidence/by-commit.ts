import { type Timestamp, timestampMs } from '@bufbuild/protobuf/wkt';
import type { Check, PullRequest } from '#browser-contracts/release/v1/pull_request';
import type { Evidence, PersonJudgement, Verdict } from '#browser-contracts/review/v1/verdict';

/** All the evidence about one commit of a card's work. */
export interface CommitEvidence {
  commit?: string;
  checks: Check[];
  verdicts: Verdict[];
  judgements: PersonJudgement[];
}

const blank = (commit?: string): CommitEvidence => ({
  commit,
  checks: [],
  verdicts: [],
  judgements: [],
});

export const isBlank = ({ checks, verdicts, judgements }: CommitEvidence) =>
  checks.length + verdicts.length + judgements.length === 0;

/**
 * Checks name the head, and verdicts name the judged commit. The two count as the same work,
 * because they differ only by clean updates from the base.
 */
export function evidenceByCommit(pulls: PullRequest[], evidence?: Evidence) {
  const [pull] = pulls;
  const present = blank(pull?.head);
  const older = new Map<string | undefined, CommitEvidence>();
  function workAt(commit: string | undefined, isPresent: boolean) {
    if (isPresent) return present;
    const work = older.get(commit) ?? blank(commit);
    older.set(commit, work);
    return work;
  }
  const workJudged = ({ commit, outdated }: Verdict | PersonJudgement) =>
    workAt(commit, commit ? commit === pull?.judgedCommit : !outdated);

  for (const check of pulls.flatMap(({ checks }) => checks)) {
    workAt(check.commit, check.commit === pull?.head).checks.push(check);
  }
  for (const verdict of evidence?.verdicts ?? []) workJudged(verdict).verdicts.push(verdict);
  for (const each of evidence?.judgements ?? []) workJudged(each).judgements.push(each);
  return { present, older: [...older.values()].sort((a, b) => latestIn(b) - latestIn(a)) };
}

function latestIn({ checks, verdicts, judgements }: CommitEvidence) {
  const times: (Timestamp | undefined)[] = [
    checks[0]?.startTime,
    verdicts[0]?.time,
    judgements[0]?.time,
  ];
  return Math.max(...times.map((time) => (time ? timestampMs(time) : 0)));
}
