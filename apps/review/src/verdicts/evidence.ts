import type { Evidence } from '#contracts/review/v1/verdict';
import { type CardRecord, overturnersOf, worksOf } from '../record/card-record.js';
import type { RoundRow } from '../record/round.entity.js';
import type { SubmissionRow } from './submission.entity.js';

export function evidenceOf(
  record: CardRecord,
  submissions: SubmissionRow[],
  head?: string,
): Evidence {
  const said = new Map(submissions.map((row) => [`${row.round} ${row.decision}`, row.verdict]));
  const overturners = overturnersOf(record);
  const latestWork = worksOf(record).at(-1)?.number ?? 0;
  const isOutdated = (commit: string | null, afterRound: number) =>
    head ? commit !== head : latestWork > afterRound;

  const verdicts = record.rounds.flatMap((round) => {
    if (!round.verdict) return [];
    return {
      ...(said.get(`${round.id} ${round.verdict}`) ?? saidByCommand(round)),
      round: round.id,
      roundNumber: round.number,
      agent: round.agent,
      column: round.column,
      commit: round.commit ?? undefined,
      decision: round.verdict,
      time: round.endTime ?? undefined,
      overturnedBy: overturners.get(round.id),
      outdated: isOutdated(round.commit, round.number),
    };
  });
  const judgements = record.judgements.map((judgement) => ({
    ...judgement,
    decision: judgement.verdict,
    commit: judgement.commit ?? undefined,
    outdated: isOutdated(judgement.commit, judgement.afterRound),
  }));
  return { commit: head, verdicts: verdicts.reverse(), judgements: judgements.reverse() };
}

/** A command that only exits has its output as the round's summary. */
function saidByCommand({ verdict, summary }: RoundRow) {
  const output = summary && summary.replace(/^/gm, '    ');
  if (verdict === 'approve') return { summary: output, findings: [], criteria: [] };
  const finding = { severity: 'blocking', text: output || 'The command printed nothing.' };
  return { summary: 'The review command exited with 1.', findings: [finding], criteria: [] };
}
