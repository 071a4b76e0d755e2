import { homedir } from 'node:os';
import { join } from 'node:path';
import type { LimitDetectors } from './acp/usage-limit.js';
import { freshSettings, Package } from './package.js';
import { packagedProgram } from './packaged-program.js';
import { GUIDANCE } from './program.js';
import { SignIn } from './sign-in.js';

// The adapter asks for Node 22 and works on 20. Claude Code itself is an optional dependency of it.
const release = new Package({
  name: 'claude',
  title: 'Claude Code',
  npm: '@agentclientprotocol/claude-agent-acp',
  version: '0.117.1',
  megabytes: 400,
  start: (modules) => [
    process.execPath,
    join(modules, '@agentclientprotocol/claude-agent-acp/dist/index.js'),
  ],
  smokeTestArgs: ['--cli', '--version'],
});

const SIGN_IN_FILE = '.credentials.json';
const signIn = new SignIn(
  ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
  "Claude Code is not signed in on the runner; start the runner with ANTHROPIC_API_KEY set, or sign in with `claude` as the runner's user.",
  join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), SIGN_IN_FILE),
);

const SETTINGS = [
  'ANTHROPIC_BASE_URL',
  'ANTHROPIC_MODEL',
  'CLAUDE_CODE_MAX_RETRIES',
  'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
  'DISABLE_ERROR_REPORTING',
  'DISABLE_TELEMETRY',
];

interface Notice {
  message?: { rate_limit_info?: { status: string; resetsAt?: number; overageStatus?: string } };
}

/** A subscription's limit comes in an event of its own, whatever the turn's result then says. */
const limits: LimitDetectors = {
  notice(params, current) {
    const info = (params as Notice).message?.rate_limit_info;
    if (!info) return current;
    // With extra usage switched on, the agent works on past the subscription's limit.
    if (info.status !== 'rejected' || info.overageStatus?.startsWith('allowed')) return undefined;
    return { resetTime: info.resetsAt ? new Date(info.resetsAt * 1000) : undefined };
  },
  error: ({ data }) => (data as { errorKind?: string } | undefined)?.errorKind === 'rate_limit',
};

export const claudeProgram = packagedProgram({
  release,
  signIn,

  prepare({ model }, { folder, home, scratch }) {
    freshSettings(scratch, { projects: home, [SIGN_IN_FILE]: signIn.file });
    return {
      ...release.command(folder),
      ...signIn.environment(SETTINGS, {
        ANTHROPIC_MODEL: model,
        CLAUDE_CONFIG_DIR: scratch,
        DISABLE_AUTOUPDATER: '1',
        // Claude Code's task list is the plan that people see in the transcript.
        CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
      }),
    };
  },

  profile: () => ({
    limits,
    mode: 'default',
    countBackground,
    sessionMeta: {
      systemPrompt: { append: GUIDANCE },
      claudeCode: {
        // Without these, Claude Code runs a repository's hooks and MCP servers, and obeys its settings.
        options: { settingSources: [], strictMcpConfig: true },
        emitRawSDKMessages: [
          { type: 'rate_limit_event' },
          { type: 'system', subtype: 'background_tasks_changed' },
        ],
      },
    },
  }),
});

/** An ambient task is a watcher of Claude Code's own, and no work of the agent's. */
function countBackground(params: unknown): number | undefined {
  const { message } = params as { message: { subtype?: string; tasks: { ambient?: boolean }[] } };
  if (message.subtype !== 'background_tasks_changed') return undefined;
  return message.tasks.filter(({ ambient }) => !ambient).length;
}
