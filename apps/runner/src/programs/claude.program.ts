import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { RunnerFolder } from '../disk/runner.folder.js';
import { pickVariables } from '../sandbox/environment.js';
import type { Program } from './program.js';

export const CLAUDE_ADAPTER = { name: '@agentclientprotocol/claude-agent-acp', version: '0.117.1' };

export const NOT_SIGNED_IN =
  "Claude Code is not signed in on the runner; start the runner with ANTHROPIC_API_KEY set, or sign in with `claude` as the runner's user.";

const KEYS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'];
const SETTINGS = [
  'ANTHROPIC_BASE_URL',
  'ANTHROPIC_MODEL',
  'CLAUDE_CODE_MAX_RETRIES',
  'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
  'DISABLE_ERROR_REPORTING',
  'DISABLE_TELEMETRY',
];
const SIGN_IN_FILE = '.credentials.json';

const GUIDANCE = [
  'You work unattended for a Yardmaster board, and nobody reads your replies as you write them.',
  'Read CLAUDE.md and AGENTS.md first, where the repository has them.',
  'Stay on the present branch and do not push: your commits are pushed for you.',
  'End the round with the `finish` tool of the yardmaster MCP server.',
].join(' ');

/** Named by its version, so that a runner never starts an adapter that it was not made for. */
export const adapterFolder = (folder: RunnerFolder) =>
  join(folder.agents, `claude-${CLAUDE_ADAPTER.version}`);

/** A key in the runner's environment, or else the file of the operator's own sign-in. */
export function findSignIn(): { variable?: string; file?: string } | undefined {
  const variable = KEYS.find((name) => process.env[name]);
  if (variable) return { variable };
  const file = join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), SIGN_IN_FILE);
  return existsSync(file) ? { file: realpathSync(file) } : undefined;
}

export const claudeProgram: Program = {
  problem: (folder) =>
    existsSync(adapterFolder(folder))
      ? undefined
      : 'Claude Code is not installed on the runner; run `yardmaster agent install claude` there.',

  /**
   * Claude's settings folder is new for each attempt. It shares only the sign-in with the operator's
   * and only conversations with earlier rounds, so a hook written there is never run.
   */
  equip({ model }, { folder, home, scratch }) {
    const adapter = realpathSync(adapterFolder(folder));
    const signIn = findSignIn()?.file;
    rmSync(scratch, { recursive: true, force: true });
    mkdirSync(scratch);
    symlinkSync(home, join(scratch, 'projects'));
    if (signIn) symlinkSync(signIn, join(scratch, SIGN_IN_FILE));
    return {
      argv: [process.execPath, join(adapter, 'node_modules', CLAUDE_ADAPTER.name, 'dist/index.js')],
      readable: [adapter],
      // Claude Code renews its sign-in, after which the old one is void.
      writable: signIn ? [scratch, signIn] : [scratch],
      env: {
        ...pickVariables([...KEYS, ...SETTINGS]),
        ...(model && { ANTHROPIC_MODEL: model }),
        CLAUDE_CONFIG_DIR: scratch,
        DISABLE_AUTOUPDATER: '1',
        // Its list of tasks is the plan that people see.
        CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
      },
      secrets: Object.values(pickVariables(KEYS)),
    };
  },

  async run(round) {
    const { runAcpRound } = await import('./acp.round.js');
    return runAcpRound(round, {
      title: 'Claude Code',
      notSignedIn: NOT_SIGNED_IN,
      mode: 'default',
      sessionMeta: {
        systemPrompt: { append: GUIDANCE },
        // Otherwise it runs a repository's hooks and MCP servers, and obeys its settings.
        claudeCode: { options: { settingSources: [], strictMcpConfig: true } },
      },
    });
  },
};
