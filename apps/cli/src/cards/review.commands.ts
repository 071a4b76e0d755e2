import type { Command } from 'commander';
import { CardServiceDefinition, WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { PullRequestServiceDefinition } from '#contracts/release/v1/pull_request';
import { LineCommentServiceDefinition } from '#contracts/review/v1/line_comment';
import { VerdictServiceDefinition } from '#contracts/review/v1/verdict';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import { print } from '../terminal/output.js';
import { cardSummary } from './card.view.js';
import { evidencePage } from './evidence.view.js';

const cards = () => client(CardServiceDefinition);

export function addReviewCommands(group: Command): void {
  group
    .command('evidence <card>')
    .description("show the checks, verdicts and approvals of the card's work")
    .action(async (card: string) => {
      // Only the board can tell a card that does not exist from one that nobody has judged.
      await cards().getCard({ card });
      const [evidence, { pullRequests }] = await Promise.all([
        client(VerdictServiceDefinition).getEvidence({ card }),
        client(PullRequestServiceDefinition).listPullRequests({ card }),
      ]);
      const [latest] = pullRequests;
      const checks = latest?.checks.filter(({ commit }) => commit === latest.head) ?? [];
      print({ ...evidence, checks }, evidencePage);
    });

  group
    .command('request-changes <card> [text]')
    .description('reject the work, with this text and any line comments that you have drafted')
    .action(async (card: string, text: string | undefined) => {
      const lineComments = client(LineCommentServiceDefinition);
      const comments = await allPages('comments', (page) =>
        lineComments.listLineComments({ card, ...page }),
      );
      const request = { card, text };
      if (comments.some(({ sendTime }) => !sendTime)) await lineComments.sendLineComments(request);
      else await client(WorkServiceDefinition).requestChanges(request);
      print(await cards().getCard({ card }), cardSummary);
    });
}
