import type { Command } from 'commander';
import {
  type Board,
  type BoardColumn,
  CardServiceDefinition,
} from '#contracts/board/v1/card_service';
import { type Workflow, WorkflowServiceDefinition } from '#contracts/board/v1/workflow';
import type { Card } from '#contracts/board/v1/card';
import { client } from '../api/client.js';
import { statusOf, toneOf } from '../cards/card-status.js';
import { wholeNumber } from '../input/values.js';
import { print } from '../terminal/output.js';
import { type Cell, table } from '../terminal/table.js';
import { indent, oneLine, paint, paragraphs, plural } from '../terminal/text.js';

export function addCommands(program: Command): void {
  program
    .command('board <key>')
    .description("show a project's columns, and what each card does or waits for")
    .option('--limit <n>', 'how many cards of each column', wholeNumber(1, 100), 10)
    .action(async (project: string, { limit }: { limit: number }) => {
      const [board, { workflow }] = await Promise.all([
        client(CardServiceDefinition).getBoard({ project, pageSize: limit }),
        client(WorkflowServiceDefinition).getWorkflow({ project }),
      ]);
      print(board, () => boardPage(project, board, workflow));
    });
}

/** Columns are printed one below the other: side by side, thirteen would leave no room for titles. */
function boardPage(project: string, board: Board, workflow: Workflow | undefined): string {
  const nameOf = ({ slug }: BoardColumn) =>
    oneLine(workflow?.columns.find((column) => column.slug === slug)?.name ?? slug);
  const filled = board.columns.filter(({ cardCount }) => cardCount > 0);
  const empty = board.columns.filter(({ cardCount }) => cardCount === 0);
  if (filled.length === 0) {
    return `The board is empty; add a card with \`yardmaster card add ${project} TITLE\`.`;
  }
  return paragraphs(
    summaryOf(board, workflow),
    ...filled.map((column) => columnText(project, nameOf(column), column)),
    empty.length > 0 && paint(`Empty: ${empty.map(nameOf).join(', ')}`, 'dim'),
  );
}

function summaryOf(board: Board, workflow: Workflow | undefined): string {
  const { stories, epics } = workflow?.wip ?? {};
  const parts = [
    plural(
      board.columns.reduce((sum, { cardCount }) => sum + cardCount, 0),
      'card',
    ),
    `${board.runningRounds} running`,
    `${board.queuedRounds} queued`,
    stories !== undefined && `WIP ${board.wipStories} of ${stories}`,
    epics !== undefined && `epics ${board.wipEpics} of ${epics}`,
  ];
  return parts.filter(Boolean).join(', ');
}

function columnText(project: string, name: string, column: BoardColumn): string {
  const { slug, agents, cards, cardCount } = column;
  const heading = `${paint(`${name} (${cardCount})`, 'bold')}  ${paint(agents.join(', '), 'dim')}`;
  const more = cardCount - cards.length;
  const lines = [
    table(cards.flatMap((card, at) => rowsOf(card, cards[at - 1]))),
    more > 0 && paint(`${more} more: yardmaster card list ${project} --column ${slug}`, 'dim'),
  ];
  return `${heading.trimEnd()}\n${indent(lines.filter(Boolean).join('\n'))}`;
}

function rowsOf(card: Card, above: Card | undefined): Cell[][] {
  const marks = [
    card.type !== 'story' && card.type,
    card.priority !== 'normal' && card.priority,
    card.assignee?.person && card.assignee.name,
    card.rollup && `${card.rollup.done} of ${card.rollup.total} done`,
  ].filter(Boolean);
  const title = [card.key, marks.length > 0 ? `${card.title} [${marks.join(', ')}]` : card.title];
  if (card.closeTime && !card.waiting) return [title];
  const repeated = card.waiting && card.waiting.message === above?.waiting?.message;
  const text = repeated ? 'Likewise.' : statusOf(card);
  return text ? [title, ['', { text, tone: toneOf(card) }]] : [title];
}
