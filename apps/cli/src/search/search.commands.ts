import type { Command } from 'commander';
import { type SearchCardsResponse, SearchServiceDefinition } from '#contracts/board/v1/search';
import { client } from '../api/client.js';
import { wholeNumber } from '../input/values.js';
import { print } from '../terminal/output.js';
import { table } from '../terminal/table.js';
import { paragraphs } from '../terminal/text.js';

export function addCommands(program: Command): void {
  program
    .command('search <words...>')
    .description('find cards by key, title, description or comments, the best first')
    .option('--project <key>', 'only in this project')
    .option('--limit <n>', 'how many cards', wholeNumber(1, 100), 20)
    .action(async (words: string[], options: { project?: string; limit: number }) => {
      const request = { ...options, query: words.join(' ') };
      print(await client(SearchServiceDefinition).searchCards(request), hitTable);
    });
}

function hitTable({ hits, more }: SearchCardsResponse): string {
  if (hits.length === 0) return 'No card matches; try fewer or shorter words.';
  return paragraphs(
    table([
      ['CARD', 'COLUMN', 'FOUND IN', 'TITLE'],
      ...hits.flatMap(({ key, column, archived, foundIn, title, excerpt }) => [
        [key, archived ? '(archived)' : column, foundIn, title],
        ...(excerpt ? [['', '', '', { text: excerpt, tone: 'dim' as const }]] : []),
      ]),
    ]),
    more && 'More cards match; add a word, or raise --limit.',
  );
}
