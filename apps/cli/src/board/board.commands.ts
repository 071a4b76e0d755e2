import type { Command } from 'commander';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { WorkflowServiceDefinition } from '#contracts/board/v1/workflow';
import { client } from '../api/client.js';
import { wholeNumber } from '../input/values.js';
import { print } from '../terminal/output.js';
import { boardPage } from './board.view.js';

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
