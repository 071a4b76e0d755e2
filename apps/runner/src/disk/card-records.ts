import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Job } from '#contracts/dispatcher/v1/job';
import { StateFile } from '../state-file.js';
import { removeTree } from './remove-tree.js';
import { pathsIn, type RunnerFolder, segment } from './runner-folder.js';

/** Records that the runner keeps files for a card. Only a card with a record is ever evicted. */
export interface CardRecord extends Pick<Job, 'project' | 'card' | 'worktree'> {
  /** When its latest round started, in epoch milliseconds. */
  usedAt: number;
}

const fileOf = (folder: RunnerFolder, card: string) =>
  new StateFile<CardRecord>(join(folder.cardRecords, `${segment(card)}.json`));

export function recordCardUse(folder: RunnerFolder, { project, card, worktree }: Job): void {
  const file = fileOf(folder, card);
  file.write({ project, card, worktree: worktree ?? file.read()?.worktree, usedAt: Date.now() });
}

/** Lists the records, least recently used first. */
export function listCardRecords(folder: RunnerFolder): CardRecord[] {
  return pathsIn(folder.cardRecords)
    .filter((path) => /\/[\w%]+-\d+\.json$/.test(path))
    .flatMap((path) => new StateFile<CardRecord>(path).read() ?? [])
    .sort((a, b) => a.usedAt - b.usedAt);
}

/** Removes the agents' homes and the record, once the worktree has gone. */
export async function forgetCard(
  folder: RunnerFolder,
  { project, card }: Omit<CardRecord, 'usedAt'>,
) {
  await removeTree(folder.agentHomes(project, card));
  await rm(fileOf(folder, card).path, { force: true });
}
