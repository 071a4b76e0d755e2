import { RoundServiceDefinition } from '#contracts/board/v1/round';
import {
  type Evidence,
  type GetEvidenceRequest,
  type SubmitVerdictRequest,
  type SubmitVerdictResponse,
  VerdictServiceDefinition,
} from '#contracts/review/v1/verdict';
import { Database } from '#database';
import { type CallerOf, Signer } from '#identity';
import { Allow, type Handlers, Peers, readers, Serves } from '#service';
import { readRecord } from '../record/card-record.js';
import { HeadRow } from '../record/head.entity.js';
import { digestOf } from './digest.js';
import { evidenceOf } from './evidence.js';
import { SubmissionRow } from './submission.entity.js';
import { acceptVerdict } from './verdict.rules.js';

@Serves(VerdictServiceDefinition)
export class VerdictController implements Handlers<typeof VerdictServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly signer: Signer,
  ) {}

  @Allow({ round: true })
  async submitVerdict(
    request: SubmitVerdictRequest,
    round: CallerOf<'round'>,
  ): Promise<SubmitVerdictResponse> {
    const token = await this.signer.sign(round);
    const charge = await this.peers.client(RoundServiceDefinition).getCharge({}, { token });
    const verdict = acceptVerdict(request, charge);
    const row = { round: round.id, decision: verdict.decision, card: round.card, verdict };
    await this.database.manager.upsert(SubmissionRow, row, ['round', 'decision']);
    return { digest: digestOf(verdict) };
  }

  @Allow(readers)
  async getEvidence({ card }: GetEvidenceRequest): Promise<Evidence> {
    const db = this.database.manager;
    // The record first: a round that it shows as finished has made its submission by then.
    const record = await readRecord(db, card);
    const submissions = await db.findBy(SubmissionRow, { card });
    const head = await db.findOneBy(HeadRow, { card });
    return evidenceOf(record, submissions, head?.commit);
  }
}
