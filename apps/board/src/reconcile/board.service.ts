import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Bus, Outbox } from '#bus';
import { NeedsChanged } from '#contracts/board/v1/need';
import { WatchProjectResponse } from '#contracts/board/v1/project';
import { Database, selectRows, type Transaction } from '#database';
import { Refusal } from '#refusal';
import { encode } from '#rpc';
import { noSuchProject } from '#service';
import { BoardSettings } from '../settings.js';
import { ProjectEntity } from '../storage/project.entity.js';
import { SituationReader } from '../storage/situation-reader.js';
import { BoardTransaction } from './board-transaction.js';

type Work<T> = (board: BoardTransaction) => Promise<T>;

export const changesChannel = (project: string) => `board.${project}`;
export const NEEDS_CHANNEL = 'needs';

/** Past this many changed cards, watchers are told to read everything again. */
const MOST_CARDS_NAMED = 1000;

/** Every change to a board goes through this service, which takes the project's lock. */
@Injectable()
export class BoardService {
  /** A transaction changes one project, and the events of a group share its lock. */
  private readonly boards = new WeakMap<Transaction, BoardTransaction>();

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
    private readonly bus: Bus,
    private readonly settings: BoardSettings,
  ) {}

  /** Does a caller's command in a new transaction, under the project's lock. */
  change<T>(project: string, work: Work<T>): Promise<T> {
    const command: Work<T> = (board) => {
      checkNotRemoved(board.project);
      return work(board);
    };
    return this.database.transaction((tx) => this.changeIn(tx, project, command));
  }

  /** Decides these cards again. */
  reconsider(project: string, keys: string[]): Promise<void> {
    return this.database.transaction((tx) =>
      this.changeIn(tx, project, (board) => Promise.resolve(board.reconsider(keys))),
    );
  }

  /** Takes the project's lock, unless this transaction has it already, and does the work. */
  async changeIn<T>(tx: Transaction, key: string, work: Work<T>): Promise<T> {
    const board = this.boards.get(tx) ?? (await this.lock(tx, key));
    const result = await work(board);
    await board.reconcileAffected();
    return result;
  }

  /** Reads a project without locking it. */
  async project(key: string, db = this.database.manager): Promise<ProjectEntity> {
    const project = await readProject(db, key);
    checkNotRemoved(project);
    return project;
  }

  situations(project: ProjectEntity, db: EntityManager = this.database.manager): SituationReader {
    const { RETRY_PAUSE_MS: retryPauseMs, ANSWER_WAIT_MS: answerWaitMs } = this.settings;
    return new SituationReader(db, project, { retryPauseMs, answerWaitMs });
  }

  private async lock(tx: Transaction, key: string): Promise<BoardTransaction> {
    const project = await readProject(tx, key, 'FOR NO KEY UPDATE');
    const board = new BoardTransaction(tx, project, this.situations(project, tx), this.outbox);
    this.boards.set(tx, board);
    tx.afterCommit(() => this.announce(board));
    tx.afterCommit(() => this.announceNeeds(board));
    return board;
  }

  private announceNeeds({ project, changedNeeds }: BoardTransaction): void {
    if (changedNeeds.size === 0) return;
    const arisen = [...changedNeeds].flatMap(([card, isNew]) => (isNew ? [card] : []));
    const change = { project: project.key, arisen: arisen.slice(0, MOST_CARDS_NAMED) };
    this.bus.announce(NEEDS_CHANNEL, encode(NeedsChanged, change));
  }

  private announce({ project, changedCards, projectChanged }: BoardTransaction): void {
    if (changedCards.size === 0 && !projectChanged) return;
    const everything = projectChanged || changedCards.size > MOST_CARDS_NAMED;
    const places = everything ? [] : [...changedCards.values()];
    const response = {
      cards: places.map(({ card }) => card),
      places,
      projectChanged: everything,
      removed: project.removing,
    };
    this.bus.announce(changesChannel(project.key), encode(WatchProjectResponse, response));
  }
}

async function readProject(db: EntityManager, key: string, lock = ''): Promise<ProjectEntity> {
  const [project] = await selectRows(db, ProjectEntity, `WHERE key = $1 ${lock}`, [key]);
  if (!project) throw noSuchProject(key);
  return project;
}

function checkNotRemoved({ key, removing }: ProjectEntity): void {
  if (!removing) return;
  const sentence = `The project ${key} has been removed; \`yardmaster project list\` shows yours.`;
  throw new Refusal('NOT_FOUND', 'NO_PROJECT', sentence);
}
