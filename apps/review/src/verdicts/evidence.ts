import type { Evidence } from '#contracts/review/v1/verdict';
import { type CardRecord, judgeableRounds, overturnersOf } from '../record/card-record.js';
import type { RoundEntity } from '../record/round.entity.js';
import type { SubmissionEntity } from './submission.entity.js';

export function evidenceOf(
  record: CardRecord,
  submissions: SubmissionEntity[],
  head?: string,
): Evidence {
  const submitted = new Map(
    submissions.map((row) => [`${row.round} ${row.decision}`, row.verdict]),
  );
  const overturners = overturnersOf(record);
  const latestWork = judgeableRounds(record).at(-1)?.number ?? 0;
  const isOutdated = (commit: string | null, afterRound: number) =>
    head ? commit !== head : latestWork > afterRound;

  const verdicts = record.rounds.flatMap((round) => {
    if (!round.verdict) return [];
    return {
      ...(submitted.get(`${round.id} ${round.verdict}`) ?? verdictOfCommand(round)),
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

/** A `command` agent submits no verdict, so its output, the round's summary, is used instead. */
function verdictOfCommand({ verdict, summary }: RoundEntity) {
  const output = summary && summary.replace(/^/gm, '    ');
  if (verdict === 'approve') return { summary: output, findings: [], criteria: [] };
  const finding = { severity: 'blocking', text: output || 'The command printed nothing.' };
  return { summary: 'The review command exited with 1.', findings: [finding], criteria: [] };
}
