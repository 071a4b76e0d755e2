import { RoundServiceDefinition } from '#contracts/board/v1/round';
import * as api from '#contracts/review/v1/verdict';
import { Database } from '#database';
import { type CallerOf, Signer } from '#identity';
import { Allow, type Handlers, Peers, readers, Serves } from '#service';
import { readRecord } from '../record/card-record.js';
import { HeadEntity } from '../record/head.entity.js';
import { digestOf } from './digest.js';
import { evidenceOf } from './evidence.js';
import { SubmissionEntity } from './submission.entity.js';
import { acceptVerdict } from './verdict-validation.js';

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
