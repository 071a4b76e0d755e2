import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Judgement, RoundRecord } from '#contracts/board/v1/record';
import type { PullRequest } from '#contracts/release/v1/pull_request';
import { Retention } from '#service';
import { HeadEntity } from './head.entity.js';
import { JudgementEntity } from './judgement.entity.js';
import { RoundEntity } from './round.entity.js';
import { withScoreUpdate } from './score.js';

/** Stores the events from which evidence and scorecards are made. */
@Controller()
export class RecordConsumer {
  constructor(
    private readonly inbox: Inbox,
    retention: Retention,
  ) {
    // Old inbox rows can go: a late repeat of these events only writes the same row again.
    const forget = (topic: string, oldIds: string) =>
      retention.deletes('inbox', `topic = $1 AND key IN (${oldIds})`, () => [
        topic,
        retention.events.cutOff(),
      ]);
    forget(topics.round.name, 'SELECT id FROM rounds WHERE end_time < $2');
    forget(topics.judgement.name, 'SELECT id FROM judgements WHERE time < $2');
  }

  @Consumes(topics.round)
  async onRound(event: Snapshot<RoundRecord>) {
    const { project, card, column, round } = event.message;
    if (!round) return;
    const { commit = null, verdict = null, costUsd = null, endTime = null } = round;
    const counted = round.phase === 'finished' ? verdict : null;
    const row = { ...round, card, column, commit, verdict: counted, costUsd, endTime };
    await this.inbox.applyGrouped(event, (tx) =>
      withScoreUpdate(tx, { project, card }, () => tx.upsert(RoundEntity, row, ['id'])),
    );
  }

  @Consumes(topics.judgement)
  onJudgement(event: Snapshot<Judgement>) {
    const { commit = null, time = new Date(), ...judgement } = event.message;
    return this.inbox.apply(event, (tx) =>
      withScoreUpdate(tx, judgement, () =>
        tx.upsert(JudgementEntity, { ...judgement, commit, time }, ['id']),
      ),
    );
  }

  @Consumes(topics.pullRequest)
  onPullRequest(event: Snapshot<PullRequest>) {
    const { card, judgedCommit: commit } = event.message;
    return this.inbox.apply(event, (tx) => tx.upsert(HeadEntity, { card, commit }, ['card']));
  }
}
