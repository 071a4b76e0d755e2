import { setTimeout as sleep } from 'node:timers/promises';
import type { Card } from '#contracts/board/v1/card';
import { Refusal } from '#refusal';
import type { Cluster } from './cluster/cluster.js';
import type { Project } from './cluster/projects.js';
import { randomFor } from './random.js';

const POLL_MS = 1500;
const FIRST_COLUMN = { simple: 'to_do', flow: 'to_do', team: 'todo' };
const LAST_COLUMN = { simple: 'completed', flow: 'done', team: 'released' };
/** Each project's share of the cards. A card costs a team five rounds, and a simple project one. */
const SHARES = { simple: 5, flow: 2, team: 1 };
const LIVE = ['starting', 'running', 'waiting', 'background'];

/** These codes mean that the card has changed since it was read. A person would just look again. */
const TOO_LATE = ['FAILED_PRECONDITION', 'ABORTED'];

type CardScript = ReturnType<typeof scriptCards>[number];

/** What a user did to a card and saw of it, for the checker. */
export interface UserRecord {
  key: string;
  title: string;
  project: string;
  tags: string[];
  lastColumn: string;
  comments: string[];
  triedToStop?: boolean;
  stops: number;
  approvals: { commit: string; acknowledged: boolean }[];
  /** The times at which the card had neither a live round nor a reason for waiting. */
  silences: { column: string; time: number }[];
}

/** Draws what a user will do with each card. The first cards cover every project. */
export function scriptCards(seed: number, count: number, projects: Project[]) {
  const byShare = projects.flatMap((project) =>
    Array<Project>(SHARES[project.preset]).fill(project),
  );
  return Array.from({ length: count }, (_, index) => {
    const random = randomFor(seed, 'card', index);
    const stops = random.chance(0.12);
    return {
      title: `Card ${index + 1}`,
      project: projects[index] ?? random.pick(byShare),
      comments: random.pick([[], [], ['note'], ['note'], ['note', 'note'], ['comment']]),
      stops,
      // A card that stays stopped, or has a tag that no runner has, is never done and must say why.
      staysStopped: stops && random.chance(0.2),
      tags: !projects[index] && random.chance(0.02) ? ['absent'] : [],
    };
  });
}

/** A person who takes one card to its end, and notes down whatever the server has acknowledged. */
export class SimulatedUser {
  readonly record: UserRecord;
  private card?: Card;
  private lastChange = { description: '', time: 0 };

  constructor(
    private readonly cluster: Cluster,
    private readonly script: CardScript,
  ) {
    const { title, project, tags } = script;
    this.record = {
      ...{ key: '', title, project: project.key, tags, lastColumn: LAST_COLUMN[project.preset] },
      ...{ comments: [], stops: 0, approvals: [], silences: [] },
    };
  }

  async run() {
    const { api, signal } = this.cluster;
    const { title, project, tags } = this.script;
    const column = FIRST_COLUMN[project.preset];
    this.card = await api.cards.createCard({ project: project.key, title, tags, column });
    this.record.key = this.card.key;
    while (!this.isOver(this.card)) {
      await this.act(this.card).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        if (!TOO_LATE.includes(error.code) && error.reason !== 'ANSWER_LOST') throw error;
      });
      await sleep(POLL_MS, undefined, { signal });
      this.card = await api.cards.getCard({ card: this.card.key });
      this.noteSilence(this.card);
    }
  }

  describe() {
    const { card, script } = this;
    if (!card) return `${script.title} has not been created.`;
    return `${card.key} in ${card.column}, round ${card.round?.number} ${card.round?.phase}: ${card.waiting?.message}`;
  }

  /** Returns for how long calls of this method have found the card in the same state. */
  unchangedForMs() {
    const description = this.describe();
    if (description !== this.lastChange.description)
      this.lastChange = { description, time: Date.now() };
    return Date.now() - this.lastChange.time;
  }

  restartClock() {
    this.lastChange.time = Date.now();
  }

  private isOver(card: Card) {
    const { script, record } = this;
    if (card.waiting?.reason === 'stopped') return script.staysStopped;
    return card.column === record.lastColumn || card.waiting?.reason === 'tag';
  }

  private noteSilence({ column, waiting, rounds }: Card) {
    const running = rounds.some(({ phase }) => LIVE.includes(phase));
    if (!waiting?.message && !running && column !== this.record.lastColumn) {
      this.record.silences.push({ column, time: Date.now() });
    }
  }

  private async act(seen: Card) {
    const { cluster, script, record } = this;
    const { api } = cluster;
    const { key: card, waiting, round } = seen;
    const stopped = waiting?.reason === 'stopped' && record.triedToStop;
    if (stopped || ['run', 'loop'].includes(waiting?.reason ?? ''))
      return void (await api.work.runCard({ card }));

    const kind = script.comments[record.comments.length];
    if (kind) {
      const text = `Remark ${record.comments.length + 1} on ${card}`;
      await api.conversation.createComment({ card, text, note: kind === 'note' });
      record.comments.push(text);
    }
    if (script.stops && !record.triedToStop && round?.phase === 'running') {
      record.triedToStop = true;
      const answer = await api.work.stopCard({ card });
      if (answer.waiting?.reason === 'stopped') record.stops += 1;
    } else if (script.project.approves) await this.approve(seen);
  }

  private async approve({ key: card, column, actions, version, pullRequest }: Card) {
    const { cluster, script, record } = this;
    const { api } = cluster;
    const team = script.project.preset === 'team';
    const due = team ? column === 'human_uat' : actions.includes('merge');
    if (!due || pullRequest?.checksState !== 'passed') return;
    const commit = pullRequest.judgedCommit;
    // The approval is recorded first, because it counts even if the server's answer is lost.
    const approval = { commit, acknowledged: false };
    record.approvals.push(approval);
    if (team) await api.cards.moveCard({ card, column: 'done', version });
    else await api.work.mergeCard({ card, commit });
    approval.acknowledged = true;
  }
}
