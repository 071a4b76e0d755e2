import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Judgement, RoundRecord } from '#contracts/board/v1/record';
import type { PullRequest } from '#contracts/release/v1/pull_request';
import { rescoring } from '../scorecards/rescoring.js';
import { HeadRow } from './head.entity.js';
import { JudgementRow } from './judgement.entity.js';
import { RoundRow } from './round.entity.js';

/** Keeps the facts from which evidence and scorecards are made. */
@Controller()
export class RecordConsumer {
  constructor(private readonly inbox: Inbox) {}

  @Consumes(topics.round)
  async onRound(event: Snapshot<RoundRecord>) {
    const { project, card, column, round } = event.message;
    if (!round) return;
    const { commit = null, verdict = null, costUsd = null, endTime = null } = round;
    const row = { ...round, card, column, commit, costUsd, endTime };
    await this.inbox.applyGrouped(event, (tx) =>
      rescoring(tx, { project, card }, () =>
        tx.upsert(RoundRow, { ...row, verdict: round.phase === 'finished' ? verdict : null }, [
          'id',
        ]),
      ),
    );
  }

  @Consumes(topics.judgement)
  onJudgement(event: Snapshot<Judgement>) {
    const { commit = null, time = new Date(), ...judgement } = event.message;
    return this.inbox.apply(event, (tx) =>
      rescoring(tx, judgement, () =>
        tx.upsert(JudgementRow, { ...judgement, commit, time }, ['id']),
      ),
    );
  }

  @Consumes(topics.pullRequest)
  onPullRequest(event: Snapshot<PullRequest>) {
    const { card, judgedCommit: commit } = event.message;
    return this.inbox.apply(event, (tx) => tx.upsert(HeadRow, { card, commit }, ['card']));
  }
}
