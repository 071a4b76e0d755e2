import { join } from 'node:path';
import { pickVariables } from '../sandbox/environment.js';
import { claudeSignIn } from '../sign-ins/claude-sign-in.js';
import type { LimitDetectors } from './acp/usage-limit.js';
import { freshSettings, Package } from './package.js';
import { packagedProgram } from './packaged-program.js';
import { GUIDANCE } from './program.js';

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

const SETTINGS = [
  'ANTHROPIC_MODEL',
  'ANTHROPIC_DEFAULT_HAIKU_MODEL',
  'ANTHROPIC_DEFAULT_OPUS_MODEL',
  'ANTHROPIC_DEFAULT_SONNET_MODEL',
  'CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS',
  'CLAUDE_CODE_MAX_RETRIES',
  'DISABLE_PROMPT_CACHING',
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
  signIn: claudeSignIn,
  notSignedIn:
    'Claude Code is not signed in on the runner; run `yardmaster agent login claude` there, with an API key or a token from `claude setup-token`.',

  prepare({ model }, { folder, home, scratch }) {
    freshSettings(scratch, { projects: home });
    return {
      ...release.command(folder),
      env: {
        ...pickVariables(SETTINGS),
        ...(model && { ANTHROPIC_MODEL: model }),
        CLAUDE_CONFIG_DIR: scratch,
        DISABLE_AUTOUPDATER: '1',
        DISABLE_ERROR_REPORTING: '1',
        DISABLE_TELEMETRY: '1',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        // Claude Code's task list is the plan that people see in the transcript.
        CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
      },
    };
  },

  profile: () => ({
    limits,
    mode: 'default',
    countBackground,
    sessionMeta: {
      systemPrompt: { append: GUIDANCE },
      claudeCode: {
        options: {
          // Without these, Claude Code runs a repository's hooks and MCP servers, and obeys its settings.
          settingSources: [],
          strictMcpConfig: true,
          // Before each fetch it would ask Anthropic about the host, on which the job's proxy decides.
          settings: { skipWebFetchPreflight: true },
        },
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
