import * as engine from '#workflow';
import { approver, member, Refused, TestCard } from './card.js';

const MOST_STEPS = 5 * engine.MOST_COLUMNS;

/** A board in memory. Like the board service, it decides a changed card and those it affects. */
export class Board {
  cards = [];
  now = new Date(0);
  /** Everything that was created, moved and wanted merged, in order. */
  events = [];
  commits = 0;

  constructor(workflow, settings = {}) {
    this.workflow = workflow;
    this.settings = {
      ...{ autoMerge: false, mergeUnchecked: false, humanReview: false },
      ...{ tags: [], retryPauseMs: 1000, ...settings },
    };
  }

  add({ by = approver, column, plan, overrideWip, ...fields } = {}) {
    const to = column
      ? engine.columnOf(this.workflow, column)
      : engine.initialColumn(this.workflow, by.kind === 'person' && !plan);
    const state = { ...engine.initialState(to.slug), plan };
    const key = `C-${this.cards.length + 1}`;
    const card = new TestCard(this, { key, column: to.slug, state, ...fields });
    this.admit(card, { to, by, cause: 'hand', overrideWip });
    this.cards.push(card);
    this.reconcile(card);
    return card;
  }

  /** The reason for which a new card would be refused. */
  refusalToAdd(fields) {
    return Refused.by(() => this.add({ by: member, ...fields }));
  }

  pass(ms) {
    this.now = new Date(this.now.getTime() + ms);
    for (const card of this.cards) {
      if (card.decision.lookAgainAt <= this.now) this.change(card);
    }
  }

  configure(workflow, settings = {}) {
    this.workflow = workflow;
    Object.assign(this.settings, settings);
    for (const card of this.cards) this.change(card);
  }

  situationOf(card) {
    const { ancestors } = card;
    const placesOf = (wipClass) => [
      ...new Set(
        this.cards
          .filter((each) => each !== card && each.place?.class === wipClass)
          .map(({ place }) => place.key),
      ),
    ];
    return {
      workflow: this.workflow,
      card,
      family: {
        ancestors,
        children: this.cards.filter(({ parent }) => parent === card),
        dependencies: [...new Set([card, ...ancestors].flatMap((each) => each.dependencies))],
        rounds: card.root.familyRounds,
      },
      facts: {
        pullRequest: card.pullRequest,
        shipment: card.shipment,
        openQuestions: card.askers.length,
        filerAtWork: !!card.filedBy && engine.isLive(card.filedBy),
        wipPlaces: { stories: placesOf('stories'), epics: placesOf('epics') },
        settings: this.settings,
      },
      now: this.now,
    };
  }

  change(card, edit = () => undefined) {
    const before = this.outlineOf(card);
    edit();
    this.reconcile(card, before);
    return card;
  }

  admit(card, move) {
    const refusal = engine.checkGates(card.situation, move);
    if (refusal) throw new Refused(refusal);
    const overrode = move.overrideWip && !!engine.overWip(card.situation, move);
    this.events.push({ card, move, overrode, commit: card.pullRequest?.judgedCommit });
  }

  move(card, move) {
    card.state = engine.afterMove(card.situation, move);
    Object.assign(card, { column: move.to.slug, enteredAt: this.now });
  }

  private reconcile(first, firstBefore?) {
    const affected = new Set([first]);
    let decided = 0;
    for (const card of affected) {
      if (++decided > MOST_STEPS * this.cards.length) throw new Error('Cards keep waking others.');
      const before = decided === 1 ? firstBefore : this.outlineOf(card);
      this.conclude(card, this.advance(card));
      for (const relation of engine.affectedBy(before, this.outlineOf(card))) {
        for (const other of this.relatedTo(card, relation, before)) affected.add(other);
      }
      affected.delete(card);
    }
  }

  private advance(card) {
    for (let step = 0; step < MOST_STEPS; step++) {
      const decision = engine.decide(card.situation);
      if (decision.kind === 'move') {
        this.events.push({ card, move: decision.move });
        this.move(card, decision.move);
      } else if (decision.kind === 'start') {
        for (const due of decision.rounds) this.start(card, due);
      } else if (decision.kind === 'stop') {
        for (const round of decision.rounds) {
          Object.assign(round, { phase: 'stopped', endedAt: this.now });
        }
      } else if (decision.kind === 'archive') card.archived = true;
      else return decision;
    }
    throw new Error(`The rules keep moving ${card.key}.`);
  }

  private start(card, due) {
    if (due.kind === 'work') card.state = engine.beforeWorkRound(card.situation);
    if (due.takes) card.assignee ??= { agent: due.agent };
    const round = engine.newRound(card.situation, due, `${card.key}/${card.rounds.length + 1}`);
    card.rounds.push({ ...round, playbook: engine.playbookOfRound(card.situation, round) });
  }

  private conclude(card, decision) {
    const { situation } = card;
    const done = engine.has(engine.columnHere(situation), 'done');
    card.decision = decision;
    card.parkedFor = done ? null : (decision.waiting?.park ?? null);
    card.unmerged = engine.isUnmerged(situation);
    card.finishedHead = engine.finishedHeadOf(situation) ?? null;
    card.rollup = engine.rollupOf(situation);
    card.place = engine.wipPlaceHeld(situation, engine.pendingCarry(situation));
  }

  private outlineOf(card) {
    const { type, column, archived, tags, unmerged, finishedHead, rollup } = card;
    return {
      ...{ type, column, archived, tags, unmerged, finishedHead, rollup },
      status: engine.statusOf(this.workflow, card),
      parent: card.parent?.key ?? null,
      dependencies: card.dependencies.map(({ key }) => key),
      wipPlace: card.place?.key ?? null,
      waitsForWip: card.reason?.startsWith('wip') ?? false,
      liveRounds: card.live.map(({ id }) => id),
    };
  }

  private relatedTo(card, relation, before) {
    const those = (test) => this.cards.filter(test);
    const waiting = (reason) => those((each) => each.reason === reason);
    return {
      parents: () => those((each) => each === card.parent || each.key === before?.parent),
      children: () => those(({ parent }) => parent === card),
      descendants: () => those(({ ancestors }) => ancestors.includes(card)),
      dependents: () =>
        those((each) => [each, ...each.ancestors].some((one) => one.dependencies.includes(card))),
      filed: () => waiting('filer').filter(({ filedBy }) => card.rounds.includes(filedBy)),
      wipWaiters: () => [
        ...waiting('wip_epics').slice(0, 1),
        ...waiting('wip_stories').filter(
          (each, index) =>
            index === 0 || engine.wipPlaceFor(each.situation).key === card.place?.key,
        ),
      ],
    }[relation]();
  }
}
