import type { Charge } from '#contracts/board/v1/round';
import type {
  CriterionJudgement,
  Finding,
  SubmitVerdictRequest,
} from '#contracts/review/v1/verdict';
import { Refusal } from '#refusal';

const VERDICT_BYTES = 64 * 1024;

const invalid = (sentence: string) => new Refusal('INVALID_ARGUMENT', 'VERDICT', sentence);

/** Refuses a verdict that this round cannot give, or returns it with its criteria spelt out. */
export function acceptVerdict(given: SubmitVerdictRequest, context: Charge): SubmitVerdictRequest {
  checkRound(context);
  const bytes = Buffer.byteLength(JSON.stringify(given));
  if (bytes > VERDICT_BYTES) {
    throw invalid(`A verdict holds at most 64 KiB, and this one has ${bytes} bytes; shorten it.`);
  }
  if (!given.summary.trim()) throw invalid('A verdict needs a summary; give it again with one.');
  given.findings.forEach(checkFinding);
  const verdict = { ...given, criteria: judgedCriteria(given.criteria, context.criteria) };
  checkDecision(verdict);
  return verdict;
}

function checkRound({ round, judgedCommit }: Charge): void {
  if (round?.kind !== 'review') {
    const sentence = 'Only a review round gives a verdict; end yours with finish.';
    throw new Refusal('PERMISSION_DENIED', 'NOT_A_REVIEW', sentence);
  }
  if (round.commit === judgedCommit) return;
  const name = (commit?: string) => commit?.slice(0, 8) ?? 'no commit';
  const sentence = `You were given ${name(round.commit)} to judge, and the card has gone on to ${name(judgedCommit)}; end your turn, and another round will judge that.`;
  throw new Refusal('FAILED_PRECONDITION', 'OLD_COMMIT', sentence);
}

function checkFinding({ severity, text, file, line }: Finding, index: number): void {
  const which = `Finding ${index + 1}`;
  if (severity !== 'blocking' && severity !== 'nit') {
    throw invalid(`${which} has no known severity; make it "blocking" or "nit".`);
  }
  if (!text.trim()) throw invalid(`${which} has no text; say what is wrong.`);
  if (line !== undefined && (!file || line === 0)) {
    throw invalid(`${which} names no place; give its file, and a line from 1.`);
  }
}

function judgedCriteria(given: CriterionJudgement[], criteria: string[]): CriterionJudgement[] {
  const byNumber = new Map(given.map((judgement) => [judgement.number, judgement]));
  const judged = criteria.map((criterion, index) => {
    const judgement = byNumber.get(index + 1);
    if (judgement) return { ...judgement, criterion };
    throw invalid(
      `Criterion ${index + 1} ("${criterion}") is not judged; give the verdict again with a judgement on each of the card's ${criteria.length}.`,
    );
  });
  if (given.length === judged.length) return judged;
  throw invalid(
    `The card has ${criteria.length} criteria, and the verdict judges ${given.length}; judge each once, and put anything else in a finding.`,
  );
}

function checkDecision({ decision, findings, criteria }: SubmitVerdictRequest): void {
  const blocking = findings.findIndex(({ severity }) => severity === 'blocking') + 1;
  const unmet = criteria.find(({ met }) => !met);
  if (decision === 'reject') {
    if (blocking || unmet) return;
    throw invalid(
      'A rejection needs a blocking finding or an unmet criterion; say what must change, or approve.',
    );
  }
  if (decision !== 'approve') throw invalid('The decision must be "approve" or "reject".');
  if (blocking) {
    throw invalid(
      `You cannot approve while finding ${blocking} is blocking; reject, or make it a nit if the work may merge with it.`,
    );
  }
  if (unmet)
    throw invalid(`You cannot approve while criterion ${unmet.number} is not met; reject.`);
}
