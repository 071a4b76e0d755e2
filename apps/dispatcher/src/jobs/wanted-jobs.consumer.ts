import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import { Job, Result, type WantedJobs } from '#contracts/dispatcher/v1/job';
import { textList, type Transaction } from '#database';
import { encode } from '#rpc';
import { currentTraceparent } from '#telemetry';
import { ReplicasService } from '../replicas/replicas.service.js';
import { JOB_KINDS, type JobEntity, specColumns } from './job.entity.js';
import { ended, type JobChange, JobsService } from './jobs.service.js';

const KNOWN = `owner = $1 AND card = $2 AND (listed OR id = ANY(${textList('$3')}))`;

/** Makes the queue match what one owner wants for one card. */
@Controller()
export class WantedJobsConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly jobs: JobsService,
    private readonly replicas: ReplicasService,
  ) {}

  @Consumes(topics.wantedJobs)
  onWantedJobs(event: Snapshot<WantedJobs>): Promise<void> {
    return this.inbox.applyGrouped(event, (tx) => this.match(tx, event.message));
  }

  private async match(tx: Transaction, { owner, project, card, jobs }: WantedJobs) {
    const wanted = new Map(jobs.map((job) => [job.id, { ...job, project, card }]));
    const known = await this.jobs.lockWhere(tx, KNOWN, [owner, card, [...wanted.keys()]]);
    const retired: string[] = [];
    for (const job of known) {
      const spec = wanted.get(job.id);
      wanted.delete(job.id);
      if (job.state !== 'ended') await this.revise(tx, job, spec);
      else if (!spec) retired.push(job.id);
      else if (!job.listed) await this.jobs.change(tx, job, { listed: true });
    }
    await this.jobs.retire(tx, retired);
    for (const spec of wanted.values()) await this.jobs.add(tx, newJob(owner, spec));
  }

  private async revise(tx: Transaction, job: JobEntity, wanted: Job | undefined) {
    const listed = wanted !== undefined;
    // A stop is never undone, because a runner may already be acting on it.
    const stop = job.stop || !wanted || wanted.stop;
    const spec = { ...(wanted ?? job.spec), stop };
    if (listed === job.listed && encode(Job, spec).equals(encode(Job, job.spec))) return;

    if (job.state === 'queued') {
      return this.jobs.change(tx, job, {
        listed,
        ...specColumns(spec),
        waitsForResource: job.waitsForResource && spec.exclusive === job.exclusive,
        ...endWithoutStart(spec),
      });
    }
    // A running job keeps the slot, worktree and resource with which it was placed.
    const { lastMessage, sortKey } = specColumns(spec);
    await this.jobs.change(tx, job, { listed, spec, stop, lastMessage, sortKey });
    if (stop === job.stop && lastMessage === job.lastMessage) return;
    const [attempt] = await tx.query<{ id: string; runner: string }[]>(
      `SELECT id, runner FROM attempt WHERE job = $1 AND state = 'live'`,
      [job.id],
    );
    if (!attempt) return;
    const instruction = { attempt: attempt.id, stop, stale: false, lastMessage };
    tx.afterCommit(() =>
      this.replicas.announce('instruction', { runner: attempt.runner, instruction }),
    );
  }
}

function newJob(owner: string, spec: Job): JobEntity {
  return {
    id: spec.id,
    owner,
    project: spec.project,
    card: spec.card,
    listed: true,
    traceparent: currentTraceparent(),
    ...specColumns(spec),
    state: 'queued',
    waitsForResource: false,
    attempts: 0,
    limitedAttempts: 0,
    limitedUntil: null,
    signInProblem: null,
    runner: null,
    progress: null,
    outcome: null,
    queueTime: new Date(),
    startTime: null,
    endTime: null,
    ...endWithoutStart(spec),
  };
}

function endWithoutStart(spec: Job): JobChange {
  if (spec.stop) return ended({ result: Result.STOPPED });
  if (JOB_KINDS.some((kind) => spec[kind])) return {};
  const summary =
    'The dispatcher does not know this kind of job; upgrade it, and run the job again.';
  return ended({ result: Result.FAILED, summary });
}
