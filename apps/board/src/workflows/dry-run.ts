import { type EntityManager, MoreThan } from 'typeorm';
import type { Effect } from '#contracts/board/v1/workflow';
import {
  type Actor,
  afterMove,
  type Decision,
  decide,
  findColumn,
  type Move,
  MOST_COLUMNS,
  type Situation,
  type Workflow,
} from '#workflow';
import { CardEntity } from '../cards/card.entity.js';
import { routeOf } from '../conversation/move-sentence.js';
import type { Situations } from '../deciding/situations.js';
import { moveOut, type Successors } from './rehouse.js';

const BATCH = 1000;

interface Trial {
  project: string;
  /** They read cards under the proposed workflow, with the removed columns still in it. */
  situations: Situations;
  workflow: Workflow;
  successors: Successors;
  by: Actor;
}

/** What would happen to each card by itself, as the others stand today. Nothing is stored. */
export async function* dryRun(db: EntityManager, trial: Trial): AsyncIterable<Effect> {
  for (let after = ''; ;) {
    const cards = await db.find(CardEntity, {
      where: { project: trial.project, archived: false, key: MoreThan(after) },
      order: { key: 'ASC' },
      take: BATCH,
    });
    for (const situation of await trial.situations.ofAll(cards)) {
      const { key, title } = situation.card;
      for (const effect of effectsOn(situation, trial)) yield { card: key, title, ...effect };
    }
    if (cards.length < BATCH) return;
    after = cards.at(-1)?.key ?? '';
  }
}

function* effectsOn(situation: Situation, { workflow, successors, by }: Trial) {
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
  if (decision.kind === 'merge') yield { kind: 'merge', message: 'Is in the merge train.' };
}
