import { Any, type EntityManager, MoreThan } from 'typeorm';
import type { Effect } from '#contracts/board/v1/workflow';
import {
  type Actor,
  afterMove,
  columnHere,
  type Decision,
  decide,
  findColumn,
  firstDoneColumn,
  has,
  type Move,
  MOST_COLUMNS,
  type Relative,
  type Workflow,
} from '#workflow';
import { CardEntity } from '../cards/card.entity.js';
import { routeOf } from '../conversation/move-sentence.js';
import type { RelativeRow } from '../deciding/card-rows.js';
import type { CardSituation, Situations } from '../deciding/situations.js';
import { moveOut, type Successors } from './rehouse.js';

const BATCH = 1000;

interface Trial {
  project: string;
  /** They read cards under the proposed workflow, with the removed columns still in it. */
  situations: Situations;
  present: Workflow;
  workflow: Workflow;
  successors: Successors;
  by: Actor;
}

/** Merges and completions cannot be taken back, so a list that is cut loses the others first. */
const GRAVEST_FIRST = ['merge', 'completion'];

/** What an edit would do to today's cards. Nothing is stored. */
export class DryRun {
  private readonly effects = new Map<string, Effect[]>();
  /** The cards that would be done, as their parents and dependents would then see them. */
  private readonly done = new Map<string, Pick<Relative, 'column' | 'unmerged'>>();
  /** By card, its parent and its dependents. */
  private readonly waiters = new Map<string, Set<string>>();
  private newlyDone: string[] = [];

  constructor(
    private readonly db: EntityManager,
    private readonly trial: Trial,
  ) {}

  /** Those of one card stay together and in order. */
  async run(): Promise<Effect[]> {
    const onBoard = { project: this.trial.project, archived: false };
    for (let after: string | undefined = ''; after !== undefined;) {
      const cards: CardEntity[] = await this.db.find(CardEntity, {
        where: { ...onBoard, key: MoreThan(after) },
        order: { key: 'ASC' },
        take: BATCH,
      });
      await this.play(cards);
      after = cards[BATCH - 1]?.key;
    }
    while (this.newlyDone.length > 0) {
      const keys = this.newlyDone
        .splice(0, BATCH)
        .flatMap((key) => [...(this.waiters.get(key) ?? [])]);
      await this.play(await this.db.findBy(CardEntity, { key: Any(keys) }));
    }
    return [...this.effects.values()].sort((one, other) => weightOf(one) - weightOf(other)).flat();
  }

  private async play(cards: CardEntity[]): Promise<void> {
    for (const situation of await this.trial.situations.ofAll(cards)) {
      const { card, family } = situation;
      const { key, title } = card;
      const merging = decide({ ...situation, workflow: this.trial.present }).kind === 'merge';
      for (const relative of [...family.children, ...family.dependencies]) {
        this.waiters.set(relative.key, (this.waiters.get(relative.key) ?? new Set()).add(key));
      }
      const asThen = (relative: RelativeRow) => ({ ...relative, ...this.done.get(relative.key) });
      family.children = family.children.map(asThen);
      family.dependencies = family.dependencies.map(asThen);

      const effects = [...effectsOn(situation, this.trial)]
        .filter(({ kind }) => kind !== 'merge' || !merging)
        .map((effect) => ({ card: key, title, ...effect }));
      this.effects.set(key, effects);
      this.noteDone(situation, effects);
    }
  }

  private noteDone({ card }: CardSituation, effects: Effect[]): void {
    if (weightOf(effects) === GRAVEST_FIRST.length) return;
    const merges = effects.some(({ kind }) => kind === 'merge');
    const column = (merges && firstDoneColumn(this.trial.workflow)?.slug) || card.column;
    const unmerged = card.unmerged && !merges;
    if (this.done.get(card.key)?.unmerged !== unmerged) this.newlyDone.push(card.key);
    this.done.set(card.key, { column, unmerged });
  }
}

function weightOf(effects: Effect[]): number {
  const weight = GRAVEST_FIRST.findIndex((kind) => effects.some((effect) => effect.kind === kind));
  return weight < 0 ? GRAVEST_FIRST.length : weight;
}

function* effectsOn(situation: CardSituation, { workflow, successors, by }: Trial) {
  const { card } = situation;
  const move = (made: Move) => {
    Object.assign(card, { course: afterMove(situation, made), column: made.to.slug });
    return { kind: 'move', message: `Moves ${routeOf(made)}.` };
  };
  if (!findColumn(workflow, card.column))
    yield move(moveOut(situation.workflow, card.column, successors, by));

  let decision: Decision = decide(situation);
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
