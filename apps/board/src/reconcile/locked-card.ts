import { randomUUID } from 'node:crypto';
import type { Author } from '#contracts/board/v1/card';
import type { Judgement } from '#contracts/board/v1/record';
import { ChangeTracker, type Transaction } from '#database';
import {
  afterJudgement,
  afterMove,
  beforeWorkRound,
  checkGates,
  decide,
  type Decision,
  type DueRound,
  has,
  isFamilyAtLimit,
  judgementIn,
  MOST_COLUMNS,
  type Move,
  newRound,
  type Outline,
  overWip,
  type WorkflowState,
} from '#workflow';
import { refusalOf } from '../requests/refusals.js';
import { judgementOf } from '../snapshots/judgement.js';
import { CardEntity } from '../storage/card.entity.js';
import type { HistoryKind } from '../storage/event-types.js';
import { HistoryEntity } from '../storage/history.entity.js';
import { rankIn } from '../storage/ranks.js';
import { RoundEntity } from '../storage/round.entity.js';
import type { CardSituation, SituationReader } from '../storage/situation-reader.js';
import { indexComments } from '../storage/word-index.js';
import { applyDecision, outlineOf } from './apply-decision.js';
import { moveSentence } from './move-sentence.js';

export const SYSTEM: Author = { kind: 'system', name: 'Yardmaster' };

/** A checked workflow takes far fewer steps, so only a bug in the rules reaches this limit. */
const MOST_STEPS = 5 * MOST_COLUMNS;

/** A card that was read under its project's lock. It collects changes until it is saved. */
export class LockedCard {
  /** The card as it was loaded. It is unset for a new card. */
  readonly before?: Outline;
  /** These are published when the card is reconciled. */
  readonly judgements: Judgement[] = [];
  startedRound = false;
  private readonly tracker: ChangeTracker;
  private readonly entries: HistoryEntity[] = [];
  private storedFamilyRounds: number;

  constructor(
    private readonly tx: Transaction,
    readonly situation: CardSituation,
    { stored } = { stored: true },
  ) {
    this.tracker = new ChangeTracker(tx);
    this.storedFamilyRounds = situation.family.rounds;
    if (!stored) return;
    this.before = outlineOf(situation);
    for (const row of [this.card, ...this.card.rounds]) this.tracker.track(row);
  }

  get card(): CardEntity {
    return this.situation.card;
  }

  /** A person has acted, so the rounds of the card's family are counted afresh. */
  resetFamilyRounds(): void {
    this.situation.family.rounds = 0;
  }

  /** Whether this change reaches or lifts the family's loop limit. Read it before `save`. */
  get crossedFamilyLimit(): boolean {
    return (
      isFamilyAtLimit(this.situation.family.rounds) !== isFamilyAtLimit(this.storedFamilyRounds)
    );
  }

  /** Call this after a change of the card's parent or dependencies. */
  async reloadFamily(situations: SituationReader): Promise<void> {
    const { family } = await situations.of(this.tx.create(CardEntity, { ...this.card }));
    this.situation.family = family;
    this.storedFamilyRounds = family.rounds;
  }

  /** Sets the card's state. Returns the number of the message for an agent, if that added one. */
  setState(state: WorkflowState): number | null {
    const message = state.messages > this.card.state.messages ? state.messages : null;
    this.card.state = state;
    return message;
  }

  /** Adds an entry to the history. The entry gets its id when the card is saved. */
  record(author: Author, kind: HistoryKind, text: string, more: Partial<HistoryEntity> = {}) {
    const { card, now } = this.situation;
    const line = { card: card.key, author, kind, text, time: now };
    const entry = Object.assign(new HistoryEntity(), line, more);
    this.entries.push(entry);
    return entry;
  }

  /** Credits whoever started the work. Without a name, the credit stays as it is. */
  credit(name: string | null): void {
    Object.assign(this.card, { requestedBy: name ?? this.card.requestedBy, movedBy: null });
  }

  /** Records a person's verdict on the card's present work. */
  judge({ name }: Author, verdict: 'approve' | 'reject'): void {
    const judgement = judgementOf(this.situation, name, verdict);
    const current = this.card.approvals.filter(({ commit }) => commit === judgement.commit);
    this.card.approvals = verdict === 'approve' ? [...current, judgement] : [];
    this.judgements.push(judgement);
    this.card.state = afterJudgement(this.situation, name, verdict);
  }

  /** Refuses unless the gates pass the move. An override of the WIP limit goes on the record. */
  checkMove(move: Move, author: Author): void {
    const refusal = checkGates(this.situation, move);
    if (refusal) throw refusalOf(refusal);
    if (overWip(this.situation, move)) this.record(author, 'action', 'Overrode the WIP limit.');
  }

  /** Makes a move that the gates have passed. */
  async move(move: Move, author: Author, before?: string): Promise<void> {
    const { card, now } = this.situation;
    const { from, to, cause } = move;
    const verdict = judgementIn(this.situation, move);
    if (verdict) this.judge(author, verdict);
    if (cause === 'hand') card.movedBy = author.name;
    if (cause === 'rejection' || cause === 'revert') card.movedBy = null;
    card.state = afterMove(this.situation, move);
    // In a done column, people look for what was completed last, so that goes on top.
    const place = before ? { before } : has(to, 'done') && cause !== 'hand' ? 'top' : 'bottom';
    if (from !== to) card.rank = await rankIn(this.tx, card, to.slug, place);
    card.column = to.slug;
    card.enteredAt = now;
    card.version += 1;
    const recorded = { from: from?.slug ?? '', to: to.slug, cause };
    this.record(author, 'moved', moveSentence(move), { move: recorded });
  }

  /** Carries out the rules' decisions until one changes nothing more, and returns that one. */
  async advance(): Promise<Decision> {
    const { card, now } = this.situation;
    for (let step = 0; step < MOST_STEPS; step++) {
      const decision = decide(this.situation);
      switch (decision.kind) {
        case 'move':
          await this.move(decision.move, SYSTEM);
          break;
        case 'start':
          for (const due of decision.rounds) this.start(due);
          break;
        case 'stop':
          for (const round of decision.rounds)
            Object.assign(round, { phase: 'stopped', endedAt: now });
          break;
        case 'archive':
          card.archived = true;
          this.record(SYSTEM, 'action', 'Moved the card to the archive.', {
            event: { type: 'card.archived' },
          });
          break;
        default:
          this.finish(decision);
          return decision;
      }
    }
    throw new Error(`The rules keep moving ${card.key}.`);
  }

  /** Writes the card, its rounds and its new history. Returns whether anything had changed. */
  async save(): Promise<boolean> {
    const entries = this.entries.splice(0);
    await this.saveFamilyRounds();
    const rows = [this.card, ...this.card.rounds, ...entries];
    const written = await Promise.all(rows.map((row) => this.tracker.save(row)));
    await indexComments(this.tx, this.card, entries);
    return written.includes(true);
  }

  private start(due: DueRound): void {
    const { workflow, card } = this.situation;
    if (due.kind === 'work') card.state = beforeWorkRound(this.situation);
    if (due.kind === 'work' && due.cause === 'playbook') this.credit(card.movedBy);
    if (due.takes && !card.assignee) card.assignee = { agent: due.agent };
    const program = workflow.agents.find(({ name }) => name === due.agent)?.program;
    const round = newRound(this.situation, due, randomUUID());
    const stored = {
      program,
      project: card.project,
      card: card.key,
      forkPoints: [],
      refusedHosts: [],
    };
    card.rounds.push(Object.assign(new RoundEntity(), round, stored));
    this.startedRound = true;
  }

  private finish(decision: Decision): void {
    const { card } = this;
    const wasParkedFor = card.parkedFor;
    applyDecision(this.situation, decision);
    if (card.parkedFor && card.parkedFor !== wasParkedFor) {
      this.record(SYSTEM, 'parked', card.waitingMessage ?? '');
    }
  }

  private async saveFamilyRounds(): Promise<void> {
    const { rounds, ancestors } = this.situation.family;
    const root = ancestors.at(-1);
    if (rounds === this.storedFamilyRounds) return;
    this.storedFamilyRounds = rounds;
    if (root) await this.tx.update(CardEntity, root.key, { familyRounds: rounds });
    else this.card.familyRounds = rounds;
  }
}
