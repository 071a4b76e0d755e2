import type { Command } from 'commander';
import {
  ReportCommentServiceDefinition,
  ReportServiceDefinition,
} from '#contracts/review/v1/report';
import { client } from '../api/client.js';
import { wholeNumber } from '../input/values.js';
import { print } from '../terminal/output.js';

export function addReportCommands(group: Command): void {
  group
    .command('report <card>')
    .description("print an analysis's report as HTML; with --json, its comments too")
    .option('--version <n>', 'an earlier version, from 1', wholeNumber(1))
    .action(async (card: string, { version }: { version?: number }) => {
      const report = await client(ReportServiceDefinition).getReport({ card, version });
      const { comments } = await client(ReportCommentServiceDefinition).listReportComments({
        card,
      });
      print(
        { ...report, comments },
        ({ html }) => `<!doctype html>\n<meta charset="utf-8">\n${html}`,
      );
    });
}
