import { type EntityManager, In } from 'typeorm';
import type { PullRequest } from '#contracts/release/v1/pull_request';
import type { Shipment } from '#contracts/release/v1/shipment';
import { selectRows, textList } from '#database';
import { noSuchCard } from '#service';
import {
  type Facts,
  LIVE_PHASES,
  periodOf,
  type PullRequestFacts,
  type ShipmentFacts,
  type Situation,
  type Spent,
  type WipClass,
} from '#workflow';
import { CardEntity } from './card.entity.js';
import { spendingSince } from './ledger.js';
import type { ProjectEntity } from './project.entity.js';
import { readRelatives, type RelativeCard } from './relatives.js';
import { RoundEntity } from './round.entity.js';

export interface CardSituation extends Situation {
  card: CardEntity;
  environment: ProjectEntity['environment'];
  family: Situation['family'] & Record<'ancestors' | 'children' | 'dependencies', RelativeCard[]>;
}

type Periods = Pick<Facts['settings'], 'retryPauseMs' | 'answerWaitMs'>;

const ROUNDS_OF_CARDS = `WHERE card = ANY(${textList('$1')}) ORDER BY number`;

/** Reads what the rules need to know of cards, in the same few queries however many there are. */
export class SituationReader {
  constructor(
    private readonly db: EntityManager,
    private readonly project: ProjectEntity,
    private readonly periods: Periods,
  ) {}

  async read(key: string): Promise<CardSituation> {
    const [[card], related] = await Promise.all([
      selectRows(this.db, CardEntity, 'WHERE key = $1', [key]),
      this.roundsAndChildren([key]),
    ]);
    if (card?.project !== this.project.key) throw noSuchCard(key);
    return (await this.assemble([card], related))[0] as CardSituation;
  }

  async of(card: CardEntity): Promise<CardSituation> {
    return (await this.ofAll([card]))[0] as CardSituation;
  }

  async ofAll(cards: CardEntity[]): Promise<CardSituation[]> {
    return this.assemble(cards, await this.roundsAndChildren(cards.map(({ key }) => key)));
  }

  private roundsAndChildren(keys: string[]) {
    const rounds = selectRows(this.db, RoundEntity, ROUNDS_OF_CARDS, [keys]);
    return Promise.all([rounds, readRelatives(this.db, 'parent', keys)]);
  }

  private async assemble(cards: CardEntity[], [rounds, children]: [RoundEntity[], RelativeCard[]]) {
    const roundsOf = groupBy(rounds, ({ card }) => card);
    const childrenOf = groupBy(children, ({ parent }) => parent);
    const wip = await this.wipPlaces();
    const projectSpent = await this.spent();
    const known = await this.ancestorsAndDependencies(cards);
    const liveFilers = await this.liveRounds(cards.flatMap(({ filedBy }) => filedBy ?? []));
    const { workflow, environment, ...ofProject } = this.project;
    const settings = { ...ofProject, ...this.periods };

    return cards.map((card): CardSituation => {
      card.rounds = roundsOf.get(card.key) ?? [];
      const ancestors = ancestorsOf(card.parent, known);
      const dependencies = new Set([card, ...ancestors].flatMap((each) => each.dependencies));
      const family = {
        ancestors,
        children: childrenOf.get(card.key) ?? [],
        dependencies: [...dependencies].flatMap((key) => known.get(key) ?? []),
        rounds: (ancestors.at(-1) ?? card).familyRounds,
      };
      const facts: Facts = {
        pullRequest: pullRequestFactsOf(card.pullRequest),
        shipment: shipmentFactsOf(card.shipment),
        openQuestions: card.openQuestions,
        filerAtWork: liveFilers.includes(card.filedBy ?? ''),
        wipPlaces: {
          stories: placesOfOthers(wip, card, 'stories'),
          epics: placesOfOthers(wip, card, 'epics'),
        },
        projectSpent,
        settings,
      };
      return { workflow, environment, card, family, facts, now: new Date() };
    });
  }

  /** Takes one query for each level of nesting, and one for all dependencies. */
  private async ancestorsAndDependencies(cards: CardEntity[]): Promise<Map<string, RelativeCard>> {
    const known = new Map<string, RelativeCard>();
    const readMore = async (keys: (string | null)[]) => {
      const unknown = new Set(keys.filter((key): key is string => !!key && !known.has(key)));
      const rows = await readRelatives(this.db, 'key', [...unknown]);
      for (const row of rows) known.set(row.key, row);
      return rows;
    };
    let level: { parent: string | null }[] = cards;
    while (level.length > 0) level = await readMore(level.map(({ parent }) => parent));
    await readMore([...cards, ...known.values()].flatMap(({ dependencies }) => dependencies));
    return known;
  }

  private async liveRounds(ids: string[]): Promise<string[]> {
    if (ids.length === 0) return [];
    const live = await this.db.findBy(RoundEntity, { id: In(ids), phase: In([...LIVE_PHASES]) });
    return live.map(({ id }) => id);
  }

  private async spent(): Promise<Spent | undefined> {
    const { projectUsd, projectTokens, period } = this.project.budgets;
    if (projectUsd === undefined && projectTokens === undefined) return undefined;
    return spendingSince(this.db, this.project.key, periodOf(period, new Date()).start);
  }

  private async wipPlaces(): Promise<HeldPlace[]> {
    if (!hasWipLimit(this.project.workflow)) return [];
    return this.db.query(
      `SELECT key, wip_class AS class, wip_place AS place FROM cards
        WHERE project = $1 AND wip_place IS NOT NULL ORDER BY number`,
      [this.project.key],
    );
  }
}

export function hasWipLimit({ wip }: Situation['workflow']): boolean {
  return wip.stories !== undefined || wip.epics !== undefined;
}

interface HeldPlace {
  key: string;
  class: WipClass;
  place: string;
}

function placesOfOthers(rows: HeldPlace[], { key }: CardEntity, wipClass: WipClass): string[] {
  const others = rows.filter((row) => row.class === wipClass && row.key !== key);
  return [...new Set(others.map(({ place }) => place))];
}

function ancestorsOf(parent: string | null, known: Map<string, RelativeCard>): RelativeCard[] {
  const row = known.get(parent ?? '');
  return row ? [row, ...ancestorsOf(row.parent, known)] : [];
}

function groupBy<T, K>(items: T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

export function pullRequestFactsOf(pullRequest: PullRequest | null): PullRequestFacts | undefined {
  if (!pullRequest) return undefined;
  return {
    ...pullRequest,
    state: pullRequest.state as PullRequestFacts['state'],
    checks: pullRequest.checksState as PullRequestFacts['checks'],
    conflict: pullRequest.conflicts.length > 0,
    base: pullRequest.baseCheck?.state as PullRequestFacts['base'],
    canRerun: canRerun(pullRequest),
  };
}

/** If only the forge's checks have failed, a recheck leaves the project's own check alone. */
function canRerun({ checks }: PullRequest): boolean {
  const forgeFailed = checks.some(({ id, state }) => !id && state === 'failed');
  return checks.some(({ id, state, forgeCanRerun }) =>
    id ? !forgeFailed || state !== 'passed' : forgeCanRerun,
  );
}

export function shipmentFactsOf(shipment: Shipment | null): ShipmentFacts | undefined {
  return (shipment as ShipmentFacts | null) ?? undefined;
}
