import { z } from 'zod';

export const CARD_TYPES = ['epic', 'story', 'task', 'bug', 'chore', 'analysis'] as const;
export const PRIORITIES = ['urgent', 'high', 'normal', 'low'] as const;
const ROUND_KINDS = ['work', 'read', 'review'] as const;
export const COLUMN_ROLES = ['intake', 'review', 'revision', 'blocked', 'released'] as const;
export const FLAGS = [
  'done',
  'deferred',
  'wip',
  'express_skips',
  'parent_pulls',
  'agent_files_here',
  'code_written_here',
  'protected',
  'merges_pr',
] as const;

export const MOST_COLUMNS = 100;
export const SLUG = /^[a-z0-9][a-z0-9_]*$/;

export type CardType = (typeof CARD_TYPES)[number];
export type Priority = (typeof PRIORITIES)[number];
export type RoundKind = (typeof ROUND_KINDS)[number];
export type ColumnRole = (typeof COLUMN_ROLES)[number];
export type Flag = (typeof FLAGS)[number];

const word = (pattern: RegExp, what: string) =>
  z.string().max(64).regex(pattern, `expected ${what}`);
const slug = word(SLUG, 'lower-case letters, digits and underscores');
const name = word(/^[a-z0-9][a-z0-9-]*$/, 'lower-case letters, digits and hyphens');
export const tagSchema = word(/^[a-z0-9][a-z0-9._:=/-]*$/, 'lower-case letters, digits and ._:=/-');
const types = z.array(z.enum(CARD_TYPES));
const count = z.int().min(1).max(1_000_000);
const model = z.string().min(1).max(200);

const column = z.strictObject({
  name: z.string().trim().min(1).max(100),
  slug: slug.describe('Names the column everywhere else, and stays when it is renamed.'),
  role: z.enum(COLUMN_ROLES).optional(),
  flags: z.array(z.enum(FLAGS)).default([]),
  tags: z.array(tagSchema).default([]).describe('Tags that a runner needs for rounds here.'),
  moves: z.array(slug).default([]).describe('Where a card may move from here. None allows all.'),
});

const agent = z.strictObject({
  name,
  program: name.default('claude'),
  command: z.string().min(1).optional().describe('The shell command of the "command" program.'),
  model: model.optional(),
  required: z.boolean().default(false).describe('The agent cannot be removed.'),
  instructions: z.string().default('').describe('The role, with which every brief begins.'),
});

const playbook = z.strictObject({
  kind: z.enum(ROUND_KINDS).describe('work may commit, read may not, review gives a verdict.'),
  agent: name,
  from: slug,
  working: slug.optional().describe('The card is carried here as the round starts.'),
  to: slug,
  types: types.default([]).describe('The card types that it is for. None means all.'),
  manual: z.boolean().default(false).describe('It starts on Run, and not on arrival.'),
  whenGreen: z.boolean().default(false).describe('The card moves on only once its checks pass.'),
  briefLimit: count.optional().describe('Characters of description and criteria.'),
  timeLimitMinutes: count.max(10_080).optional(),
  model: model.optional(),
  exclusive: tagSchema.optional().describe('A resource that one round holds at a time.'),
  prompt: z.string().default(''),
});

export const workflowSchema = z.strictObject({
  columns: z.array(column).min(2).max(MOST_COLUMNS),
  newCards: slug.optional().describe("Where a person's new card is born. Unset, the first column."),
  autoMergeColumn: slug.optional().describe('Where green work merges, if auto-merge is on.'),
  wip: z.strictObject({ stories: count.optional(), epics: count.optional() }).default({}),
  reviewChain: z
    .array(z.strictObject({ column: slug, types: types.min(1) }))
    .max(MOST_COLUMNS)
    .default([])
    .describe('Columns that cards of these types must have passed before they are done.'),
  planner: name.optional().describe('The agent that Plan gives a goal to.'),
  releaseJudge: name.optional().describe('The agent that gives the verdict on a release.'),
  agents: z.array(agent).max(100).default([]),
  playbooks: z.array(playbook).max(500).default([]),
});

export type Workflow = z.infer<typeof workflowSchema>;
export type Column = z.infer<typeof column>;
export type Agent = z.infer<typeof agent>;
export type Playbook = z.infer<typeof playbook>;

export interface Problem {
  path: (string | number)[];
  /** The line is set if the workflow came from a file. */
  line?: number;
  message: string;
}

export type Check = (workflow: Workflow) => Iterable<Problem>;
