import { Need } from '#contracts/board/v1/card';
import { Change } from '#contracts/board/v1/change';
import { Project } from '#contracts/board/v1/project';
import { Judgement, RoundRecord } from '#contracts/board/v1/record';
import { DemoAnnouncement } from '#contracts/demo/v1/demo';
import { JobStatus, WantedJobs } from '#contracts/dispatcher/v1/job';
import { RunnerPresence } from '#contracts/dispatcher/v1/runner';
import { RunnerStanding } from '#contracts/fleet/v1/fleet';
import { PersonStanding } from '#contracts/gateway/v1/people';
import { PullRequest } from '#contracts/release/v1/pull_request';
import { Shipment } from '#contracts/release/v1/shipment';
import type { MessageType } from '#rpc';

export interface Topic<T = unknown> {
  name: string;
  type: MessageType<T>;
  /** Names the thing of which a message is a snapshot. */
  keyOf(message: T): string;
}

/** The whole state of one thing. Of two snapshots, the one with the higher version counts. */
export interface Snapshot<T = unknown> {
  topic: string;
  key: string;
  version: string;
  message: T;
}

function topic<T>(name: string, type: MessageType<T>, keyOf: (message: T) => string): Topic<T> {
  return { name, type, keyOf };
}

/** Every event in the installation. */
export const topics = {
  project: topic<Project>('project', Project, ({ key }) => key),
  change: topic<Change>('change', Change, ({ card }) => card),
  need: topic<Need>('need', Need, ({ card }) => card),
  round: topic<RoundRecord>('round', RoundRecord, ({ round }) => round?.id ?? ''),
  judgement: topic<Judgement>('judgement', Judgement, ({ id }) => id),
  wantedJobs: topic<WantedJobs>('wanted-jobs', WantedJobs, (set) => `${set.owner}/${set.card}`),
  jobStatus: topic<JobStatus>('job-status', JobStatus, ({ id }) => id),
  runnerPresence: topic<RunnerPresence>('runner-presence', RunnerPresence, ({ runner }) => runner),
  runnerStanding: topic<RunnerStanding>('runner-standing', RunnerStanding, ({ runner }) => runner),
  personStanding: topic<PersonStanding>('person-standing', PersonStanding, ({ person }) => person),
  demo: topic<DemoAnnouncement>('demo', DemoAnnouncement, ({ card }) => card),
  shipment: topic<Shipment>('shipment', Shipment, ({ card }) => card),
  pullRequest: topic<PullRequest>('pull-request', PullRequest, ({ card }) => card),
};
