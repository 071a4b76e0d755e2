import { setTimeout as sleep } from 'node:timers/promises';
import { randomFor } from './random.js';

const LOOK_MS = 1500;
const FIRST_COLUMN = { simple: 'to_do', flow: 'to_do', team: 'todo' };
const LAST_COLUMN = { simple: 'completed', flow: 'done', team: 'released' };
/** Of the cards, for each project. A card costs a team five rounds, and a simple project one. */
const SHARES = { simple: 5, flow: 2, team: 1 };
const LIVE = ['starting', 'running', 'waiting', 'background'];

/** The card has changed since it was read, which a person would answer by looking again. */
const TOO_LATE = ['FAILED_PRECONDITION', 'ABORTED'];

/** What the client will do with each card. The first ones cover every project. */
export function planCards(seed, count, projects) {
  const byShare = projects.flatMap((project) => Array(SHARES[project.preset]).fill(project));
  return Array.from({ length: count }, (_, index) => {
    const random = randomFor(seed, 'card', index);
    const stops = random.chance(0.12);
    return {
      title: `Card ${index + 1}`,
      project: projects[index] ?? random.pick(byShare),
      comments: random.pick([[], [], ['note'], ['note'], ['note', 'note'], ['comment']]),
      stops,
      // These two never get done, and have to say why.
      staysStopped: stops && random.chance(0.2),
      tags: !projects[index] && random.chance(0.02) ? ['absent'] : [],
    };
  });
}

/** A person who takes one card to its end, and notes down whatever the server has acknowledged. */
export class Errand {
  constructor({ api, signal }, plan) {
    Object.assign(this, { api, signal, plan });
    const { title, project, tags } = plan;
    this.record = {
      ...{ title, project: project.key, tags, lastColumn: LAST_COLUMN[project.preset] },
      ...{ comments: [], stops: 0, approvals: [], silences: [] },
    };
  }

  async run() {
    const { api, plan, record } = this;
    const { title, project, tags } = plan;
    const column = FIRST_COLUMN[project.preset];
    this.card = await api.cards.createCard({ project: project.key, title, tags, column });
    record.key = this.card.key;
    while (!this.#isOver()) {
      await this.#act(this.card).catch((error) => {
        if (!TOO_LATE.includes(error.code) && error.reason !== 'ANSWER_LOST') throw error;
      });
      await sleep(LOOK_MS, undefined, { signal: this.signal });
      this.card = await api.cards.getCard({ card: record.key });
      this.#noteSilence(this.card);
    }
  }

  #isOver() {
    const { card, plan, record } = this;
    if (card.waiting?.reason === 'stopped') return plan.staysStopped;
    return card.column === record.lastColumn || card.waiting?.reason === 'tag';
  }

  #noteSilence({ column, waiting, rounds }) {
    const running = rounds.some(({ phase }) => LIVE.includes(phase));
    if (!waiting?.message && !running && column !== this.record.lastColumn) {
      this.record.silences.push({ column, time: Date.now() });
    }
  }

  async #act(seen) {
    const { api, plan, record } = this;
    const { key: card, waiting, round } = seen;
    const stopped = waiting?.reason === 'stopped' && record.triedToStop;
    if (stopped || ['run', 'loop'].includes(waiting?.reason)) return api.work.runCard({ card });

    const kind = plan.comments[record.comments.length];
    if (kind) {
      const text = `Remark ${record.comments.length + 1} on ${card}`;
      await api.conversation.createComment({ card, text, note: kind === 'note' });
      record.comments.push(text);
    }
    if (plan.stops && !record.triedToStop && round?.phase === 'running') {
      record.triedToStop = true;
      const answer = await api.work.stopCard({ card });
      if (answer.waiting?.reason === 'stopped') record.stops += 1;
    } else if (plan.project.approves) await this.#approve(seen);
  }

  async #approve({ key: card, column, actions, version, pullRequest }) {
    const { api, plan, record } = this;
    const team = plan.project.preset === 'team';
    const commit = pullRequest?.judgedCommit;
    const due = team ? column === 'human_uat' : actions.includes('merge');
    if (!due || pullRequest?.checksState !== 'passed') return;
    // Noted first, since a yes whose answer is lost still counts as given.
    const approval = { commit, acknowledged: false };
    record.approvals.push(approval);
    if (team) await api.cards.moveCard({ card, column: 'done', version });
    else await api.work.mergeCard({ card, commit });
    approval.acknowledged = true;
  }
}
