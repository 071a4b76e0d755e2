import { Any, type EntityManager, MoreThan } from 'typeorm';
import type { Effect } from '#contracts/board/v1/workflow';
import {
  type Actor,
  afterMove,
  columnHere,
  decide,
  findColumn,
  firstDoneColumn,
  has,
  MOST_COLUMNS,
  type Move,
  type Relative,
  type Workflow,
} from '#workflow';
import { routeOf } from '../reconcile/move-sentence.js';
import { CardEntity } from '../storage/card.entity.js';
import type { RelativeCard } from '../storage/relatives.js';
import type { CardSituation, SituationReader } from '../storage/situation-reader.js';
import { moveOut, type Successors } from './removed-columns.js';

const BATCH = 1000;

interface ProposedEdit {
  project: string;
  /** Reads cards under the proposed workflow, with the removed columns still in it. */
  situations: SituationReader;
  present: Workflow;
  workflow: Workflow;
  successors: Successors;
  by: Actor;
}

/** These effects cannot be undone, so they are listed first and survive when the list is cut. */
const IRREVERSIBLE = ['merge', 'completion'];

/** Simulates what a workflow edit would do to today's cards. Nothing is stored. */
export class DryRun {
  private readonly effects = new Map<string, Effect[]>();
  /** The cards that would be done, as their parents and dependents would then see them. */
  private readonly done = new Map<string, Pick<Relative, 'column' | 'unmerged'>>();
  /** For each card, the cards that wait for it: its parent and its dependents. */
  private readonly waiters = new Map<string, Set<string>>();
  private newlyDone: string[] = [];

  constructor(
    private readonly db: EntityManager,
    private readonly edit: ProposedEdit,
  ) {}

  /** Returns the effects. Those of one card stay together and in order. */
  async run(): Promise<Effect[]> {
    const onBoard = { project: this.edit.project, archived: false };
    for (let after: string | undefined = ''; after !== undefined;) {
      const cards: CardEntity[] = await this.db.find(CardEntity, {
        where: { ...onBoard, key: MoreThan(after) },
        order: { key: 'ASC' },
        take: BATCH,
      });
      await this.simulate(cards);
      after = cards[BATCH - 1]?.key;
    }
    while (this.newlyDone.length > 0) {
      const keys = this.newlyDone
        .splice(0, BATCH)
        .flatMap((key) => [...(this.waiters.get(key) ?? [])]);
      await this.simulate(await this.db.findBy(CardEntity, { key: Any(keys) }));
    }
    return [...this.effects.values()].sort((one, other) => weightOf(one) - weightOf(other)).flat();
  }

  private async simulate(cards: CardEntity[]): Promise<void> {
    for (const situation of await this.edit.situations.ofAll(cards)) {
      const { card, family } = situation;
      const { key, title } = card;
      const merging = decide({ ...situation, workflow: this.edit.present }).kind === 'merge';
      for (const relative of [...family.children, ...family.dependencies]) {
        this.waiters.set(relative.key, (this.waiters.get(relative.key) ?? new Set()).add(key));
      }
      const asSimulated = (relative: RelativeCard) => ({
        ...relative,
        ...this.done.get(relative.key),
      });
      family.children = family.children.map(asSimulated);
      family.dependencies = family.dependencies.map(asSimulated);

      const effects = [...effectsOn(situation, this.edit)]
        .filter(({ kind }) => kind !== 'merge' || !merging)
        .map((effect) => ({ card: key, title, ...effect }));
      this.effects.set(key, effects);
      this.noteDone(situation, effects);
    }
  }

  private noteDone({ card }: CardSituation, effects: Effect[]): void {
    if (weightOf(effects) === IRREVERSIBLE.length) return;
    const merges = effects.some(({ kind }) => kind === 'merge');
    const column = (merges && firstDoneColumn(this.edit.workflow)?.slug) || card.column;
    const unmerged = card.unmerged && !merges;
    if (this.done.get(card.key)?.unmerged !== unmerged) this.newlyDone.push(card.key);
    this.done.set(card.key, { column, unmerged });
  }
}

function weightOf(effects: Effect[]): number {
  const weight = IRREVERSIBLE.findIndex((kind) => effects.some((effect) => effect.kind === kind));
  return weight < 0 ? IRREVERSIBLE.length : weight;
}

function* effectsOn(situation: CardSituation, { workflow, successors, by }: ProposedEdit) {
  const { card } = situation;
  const move = (made: Move) => {
    Object.assign(card, { state: afterMove(situation, made), column: made.to.slug });
    return { kind: 'move', message: `Moves ${routeOf(made)}.` };
  };
  if (!findColumn(workflow, card.column))
    yield move(moveOut(situation.workflow, card.column, successors, by));

  let decision = decide(situation);
  for (let step = 0; step < MOST_COLUMNS; step++, decision = decide(situation)) {
    if (decision.kind === 'move') yield move(decision.move);
    else if (decision.kind === 'stop') {
      for (const round of decision.rounds) {
        round.phase = 'stopped';
        yield { kind: 'round', message: `Stops the round of ${round.agent}.` };
      }
    } else break;
  }
  if (decision.kind === 'start') {
    for (const { kind, agent } of decision.rounds)
      yield { kind: 'round', message: `Starts a ${kind} round by ${agent}.` };
  }
  if (decision.kind === 'merge') {
    yield {
      kind: 'merge',
      message: `Merges ${decision.commit.slice(0, 7)}, once its checks have passed.`,
    };
  } else if (!card.closedAt && has(columnHere(situation), 'done')) {
    const unmerged = card.unmerged ? ', and its pull request stays unmerged' : '';
    yield { kind: 'completion', message: `Counts as done${unmerged}.` };
  }
}
