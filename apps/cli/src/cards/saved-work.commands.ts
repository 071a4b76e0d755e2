import type { Command } from 'commander';
import { WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { type SavedWork, SavedWorkServiceDefinition } from '#contracts/release/v1/saved_work';
import { client } from '../api/client.js';
import { print } from '../terminal/output.js';
import { listTable } from '../terminal/table.js';
import { plural, shortCommit } from '../terminal/text.js';
import { cardSummary } from './card.view.js';

async function savedWorkOf(card: string): Promise<SavedWork[]> {
  return (await client(SavedWorkServiceDefinition).listSavedWork({ card })).savedWork;
}

export function addSavedWorkCommands(group: Command): void {
  group
    .command('saved <card>')
    .description("list the work that runners saved instead of pushing it to the card's branch")
    .action(async (card: string) => print(await savedWorkOf(card), savedTable));

  group
    .command('resume <card> <commit>')
    .description('start a work round on a fresh branch, built on saved work')
    .action(async (card: string, start: string) => {
      const [found, another] = (await savedWorkOf(card)).filter(({ commit }) =>
        commit.startsWith(start),
      );
      if (!found || another) {
        throw new Error(
          `"${start}" names ${found ? 'more than one' : 'no'} saved work of ${card}; give a commit that \`yardmaster card saved ${card}\` lists.`,
        );
      }
      const request = { card, commit: found.commit };
      print(await client(WorkServiceDefinition).resumeSavedWork(request), cardSummary);
    });
}

function savedTable(all: SavedWork[]): string {
  if (all.length === 0) return 'This card has no saved work.';
  return listTable(all, {
    COMMIT: (work) => shortCommit(work.commit),
    TIME: (work) => work.commitTime,
    CHANGES: (work) => `${plural(work.files, 'file')}, +${work.additions} -${work.deletions}`,
    SUBJECT: (work) => work.subject,
  });
}
