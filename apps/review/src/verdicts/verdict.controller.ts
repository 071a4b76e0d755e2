import { RoundServiceDefinition } from '#contracts/board/v1/round';
import * as api from '#contracts/review/v1/verdict';
import { Database } from '#database';
import { type CallerOf, Signer } from '#identity';
import { Allow, type Handlers, Peers, readers, Serves } from '#service';
import { readRecord } from '../record/card-record.js';
import { HeadEntity } from '../record/head.entity.js';
import { evidenceOf } from './evidence.js';
import { SubmissionEntity } from './submission.entity.js';
import { acceptVerdict } from './verdict-validation.js';

/** A round's summary holds 16 KiB. This leaves room for the note that says it was cut. */
const DIGEST_BYTES = 15 * 1024;
const CUT = '…\n\nThis is cut short; the tool `read_findings` gives all of it.';

@Serves(api.VerdictServiceDefinition)
export class VerdictController implements Handlers<typeof api.VerdictServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly signer: Signer,
  ) {}

  @Allow({ round: true })
  async submitVerdict(
    request: api.SubmitVerdictRequest,
    round: CallerOf<'round'>,
  ): Promise<api.SubmitVerdictResponse> {
    const token = await this.signer.sign(round);
    const context = await this.peers.client(RoundServiceDefinition).getCharge({}, { token });
    const verdict = acceptVerdict(request, context);
    const row = { round: round.id, decision: verdict.decision, card: round.card, verdict };
    await this.database.manager.upsert(SubmissionEntity, row, ['round', 'decision']);
    return { digest: digestOf(verdict) };
  }

  @Allow(readers)
  async getEvidence({ card }: api.GetEvidenceRequest): Promise<api.Evidence> {
    const db = this.database.manager;
    // The record is read first, so every round that it shows as finished has its submission.
    const record = await readRecord(db, card);
    const submissions = await db.findBy(SubmissionEntity, { card });
    const head = await db.findOneBy(HeadEntity, { card });
    return evidenceOf(record, submissions, head?.commit);
  }
}

/** Renders a verdict as Markdown for the next round's brief, with blocking items before nits. */
function digestOf({ summary, findings, criteria }: api.SubmitVerdictRequest): string {
  const found = (wanted: string, label: string) =>
    findings
      .filter(({ severity }) => severity === wanted)
      .map((finding) => `${label}${placeOf(finding)}: ${finding.text}`);
  const unmet = criteria
    .filter(({ met }) => !met)
    .map(({ criterion, reason }) => `Not met, "${criterion}": ${reason}`);
  const items = [...found('blocking', 'Blocking'), ...unmet, ...found('nit', 'Nit')];
  const list = items.map((item) => `- ${item.trim().replaceAll('\n', '\n  ')}`).join('\n');
  const digest = `${summary}\n\n${list}`.trim();
  const { read } = new TextEncoder().encodeInto(digest, new Uint8Array(DIGEST_BYTES));
  return read < digest.length ? digest.slice(0, read) + CUT : digest;
}

function placeOf({ file, line }: api.Finding): string {
  return file ? `, ${file}${line ? `:${line}` : ''}` : '';
}
