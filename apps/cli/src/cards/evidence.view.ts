import type { Check } from '#contracts/release/v1/pull_request';
import type { Evidence, PersonJudgement, Verdict } from '#contracts/review/v1/verdict';
import { table } from '../terminal/table.js';
import { indent, paragraphs, shortCommit } from '../terminal/text.js';
import { localTime } from '../terminal/time.js';

export function evidencePage({
  commit,
  checks,
  verdicts,
  judgements,
}: Evidence & { checks: Check[] }): string {
  const entries = [
    ...verdicts.map((verdict) => ({ ...verdict, text: verdictText(verdict) })),
    ...judgements.map((judgement) => ({
      ...judgement,
      text: headline(judgement.person, judgement),
    })),
  ].sort((a, b) => Number(b.time) - Number(a.time));
  const present = entries.filter(({ outdated }) => !outdated).map(({ text }) => text);
  const older = entries.filter(({ outdated }) => outdated).map(({ text }) => indent(text));
  return paragraphs(
    commit ? `Commit ${shortCommit(commit)}` : 'No commit',
    table(checks.map(({ name, state }) => ['Check', name, state])),
    paragraphs(...present) || 'Nobody has judged this work yet.',
    older.length > 0 && paragraphs('On older work:', ...older),
  );
}

function headline(who: string, { decision, commit, column, time }: Verdict | PersonJudgement) {
  const did = decision === 'approve' ? 'approved' : 'rejected';
  return `${who} ${did} ${shortCommit(commit) || 'the work'} in ${column}, ${localTime(time)}`;
}

function verdictText(verdict: Verdict): string {
  const { agent, summary, findings, criteria, overturnedBy } = verdict;
  const lines = [
    overturnedBy && `Overturned by ${overturnedBy}.`,
    summary,
    ...findings.map(({ severity, file, line, text }) => {
      return `${severity}${file ? ` ${file}` : ''}${line ? `:${line}` : ''}\n${indent(text)}`;
    }),
    ...criteria.map(({ met, criterion, reason }) => {
      return `${met ? 'met' : 'not met'}: ${criterion}\n${indent(reason)}`;
    }),
  ];
  return `${headline(agent, verdict)}\n${indent(lines.filter(Boolean).join('\n'))}`.trimEnd();
}
