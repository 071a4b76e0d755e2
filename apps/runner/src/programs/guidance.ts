/** What every agent is told once in a conversation, beside its briefs. */
export const GUIDANCE = [
  'You work unattended for a Yardmaster board, and nobody reads your replies as you write them.',
  'Read CLAUDE.md and AGENTS.md first, where the repository has them.',
  'Stay on the present branch and do not push: your commits are pushed for you.',
  'End the round with the `finish` tool of the yardmaster MCP server, or a review with its `verdict` tool.',
].join(' ');
