import type { Check, Diff, PullRequest } from '#contracts/release/v1/pull_request';
import { indent, oneLine, paragraphs, plainOutput, shortCommit } from '../terminal/text.js';

export function diffPage({ files }: Diff): string {
  if (files.length === 0) return 'The pull request changes nothing.';
  return files
    .map(({ path, change, omitted, patch }) =>
      omitted
        ? `${oneLine(path)}: ${change}, not shown (${omitted.replace('_', ' ')})`
        : patch.replaceAll('\r\n', '\n').replace(/\n$/, ''),
    )
    .join('\n');
}

export function checksPage(pullRequests: PullRequest[]): string {
  return paragraphs(...pullRequests.map(pullRequestText)) || 'The card has no pull request yet.';
}

function pullRequestText(pull: PullRequest): string {
  const { number, branch, baseBranch, state, checksState, conflicts, problem, checks } = pull;
  const lines = [
    pull.url,
    problem,
    conflicts.length > 0 && `It conflicts with ${baseBranch} in ${conflicts.join(', ')}.`,
    pull.recheckProblem,
    ...checks.map(checkText),
    pull.baseCheck?.check && `On ${baseBranch} itself: ${checkText(pull.baseCheck.check)}`,
  ];
  const heading = `#${number} ${branch} into ${baseBranch}: ${state}, checks: ${checksState}`;
  return `${heading}\n${indent(lines.filter(Boolean).join('\n'))}`.trimEnd();
}

function checkText({ id, url, name, state, commit, outputTail, hostRefused }: Check): string {
  const log = id || url;
  const heading = `${name} at ${shortCommit(commit)}: ${hostRefused ? 'refused a host' : state}${log ? ` (${log})` : ''}`;
  return `${heading}\n${indent(plainOutput(outputTail))}`.trimEnd();
}
