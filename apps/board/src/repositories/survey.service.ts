import { Injectable } from '@nestjs/common';
import { setTimeout as pause } from 'node:timers/promises';
import { Any } from 'typeorm';
import { type ForgottenMerge, SurveyServiceDefinition } from '#contracts/release/v1/survey';
import { Database } from '#database';
import { Loops, Peers } from '#service';
import { Logger } from '#telemetry';
import { afterForgottenMerge, columnHere, firstDoneColumn, has } from '#workflow';
import type { BoardTransaction } from '../reconcile/board-transaction.js';
import { BoardService } from '../reconcile/board.service.js';
import { SYSTEM } from '../reconcile/locked-card.js';
import { CardEntity } from '../storage/card.entity.js';
import { HistoryEntity } from '../storage/history.entity.js';
import { ProjectEntity } from '../storage/project.entity.js';
import { activeProjects } from '../storage/relatives.js';

/** The first survey may have to clone the repository. */
const DEADLINE_MS = 10 * 60_000;
const LONGEST_WAIT_MS = 10_000;
const RETRY_MS = 30_000;

/**
 * A board cannot tell that it was restored from a backup, so after each start it surveys each
 * repository once. Card numbers then continue past those found there, and merged cards are done.
 */
@Injectable()
export class SurveyService {
  /**
   * The surveys by project, running or finished. A failed one is dropped, so that it is retried.
   */
  private readonly surveys = new Map<string, Promise<void>>();
  /** All callers share one wait for a project, so a slow survey delays them only once. */
  private readonly waits = new Map<string, Promise<void>>();

  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly logger: Logger,
    private readonly peers: Peers,
    loops: Loops,
  ) {
    loops.add(() => this.runOnce(), {
      periodMs: RETRY_MS,
      failure: 'The repositories could not be surveyed',
    });
  }

  /** Call this before numbering a card or writing a brief. It waits at most `LONGEST_WAIT_MS`. */
  async awaitSurvey(project: string): Promise<void> {
    if (!this.waits.has(project)) await this.board.project(project);
    const wait = this.waits.get(project) ?? this.awaitBriefly(project);
    this.waits.set(project, wait);
    await wait;
  }

  /** Call this for a new project, since a removed one may have had its key. */
  forget(project: string): void {
    this.surveys.delete(project);
    this.waits.delete(project);
  }

  async runOnce(): Promise<undefined> {
    for (const key of await activeProjects(this.database.manager)) await this.awaitBriefly(key);
  }

  private awaitBriefly(project: string): Promise<void> {
    const survey =
      this.surveys.get(project) ??
      this.survey(project).catch((err: unknown) => {
        this.surveys.delete(project);
        this.logger.warn({ err, project }, 'The repository could not be surveyed yet');
      });
    this.surveys.set(project, survey);
    return Promise.race([survey, pause(LONGEST_WAIT_MS, undefined, { ref: false })]);
  }

  private async survey(project: string): Promise<void> {
    const { branchTemplate } = await this.board.project(project);
    const release = this.peers.client(SurveyServiceDefinition);
    const { lastCard, merges } = await release.surveyRepository(
      { project, branchTemplate },
      { deadlineMs: DEADLINE_MS },
    );
    await this.board.change(project, async (board) => {
      if (lastCard > board.project.lastCard) {
        await board.tx.update(ProjectEntity, project, { lastCard });
      }
      const keys = merges.map(({ card }) => card);
      const cards = await board.tx.findBy(CardEntity, { project, key: Any(keys) });
      const unfinished = new Set(
        cards
          .filter((card) => !card.closedAt || card.unmerged)
          .map(({ key, uid }) => `${key} ${uid}`),
      );
      for (const merge of merges) {
        if (unfinished.has(`${merge.card} ${merge.cardUid}`)) await markAsMerged(board, merge);
      }
    });
  }
}

/** Skips the gates, because the card passed them in the history that the restore lost. */
async function markAsMerged(board: BoardTransaction, { card, commit }: ForgottenMerge) {
  // A person may have reopened the card since an earlier start recognised this merge.
  const requestId = `merge ${commit}`;
  if (await board.tx.existsBy(HistoryEntity, { card, requestId })) return;
  const locked = await board.load(card);
  const from = columnHere(locked.situation);
  const to = firstDoneColumn(board.project.workflow);
  const text = `The repository shows that this card merged at ${commit.slice(0, 7)}, after the backup from which the board was restored.`;
  locked.record(SYSTEM, 'action', text, { requestId });
  if (to && !has(from, 'done')) {
    await locked.move({ from, to, by: { kind: 'board' }, cause: 'merge' }, SYSTEM);
  }
  locked.card.state = afterForgottenMerge(locked.situation);
  await board.reconcile(locked);
}
