import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { LimitDetectors } from './acp/usage-limit.js';
import { freshSettings, Package } from './package.js';
import { packagedProgram } from './packaged-program.js';
import { GUIDANCE } from './program.js';
import { SignIn } from './sign-in.js';

// The adapter crashes on Node 20, so it gets the binary package that npm's `node` package would fetch.
const MACHINE = `${process.platform}-${process.arch}`;
const NODE = MACHINE === 'darwin-arm64' ? `node-bin-${MACHINE}` : `node-${MACHINE}`;

const release = new Package({
  name: 'codex',
  title: 'Codex',
  npm: '@agentclientprotocol/codex-acp',
  version: '2.14.1',
  extraPackages: [`${NODE}@22.24.0`],
  megabytes: 600,
  start: (modules) => [
    join(modules, NODE, 'bin/node'),
    join(modules, '@agentclientprotocol/codex-acp/dist/index.js'),
  ],
  smokeTestArgs: ['cli', '--version'],
});

const signIn = new SignIn(
  ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  "Codex is not signed in on the runner; start the runner with OPENAI_API_KEY set, or run `codex login` as the runner's user.",
  join(process.env.CODEX_HOME ?? join(homedir(), '.codex'), 'auth.json'),
);

interface Notice {
  update?: {
    content?: { text?: string };
    _meta?: { codex?: { threadStatus?: { type: string } } };
  };
}

/** After a plain 429 the turn ends as usual: the thread is in error, and the agent "says" why. */
function limitDetectors(): LimitDetectors {
  let failed = false;
  let said = '';
  return {
    notice(params) {
      const { content, _meta } = (params as Notice).update ?? {};
      said = content?.text ?? said;
      const status = _meta?.codex?.threadStatus?.type;
      if (status && status !== 'idle') failed = status === 'systemError';
      return failed && /\b429\b|rate limit/i.test(said) ? {} : undefined;
    },
  };
}

/** A custom provider reads the key from the environment, whereas a login would write it to disk. */
function configuration(model: string): string {
  const { variable } = signIn;
  const settings = {
    ...(model && { model }),
    ...(variable && {
      model_provider: 'keyed',
      'model_providers.keyed.name': 'OpenAI',
      'model_providers.keyed.base_url': process.env.OPENAI_BASE_URL ?? 'https://api.openai.com/v1',
      'model_providers.keyed.env_key': variable,
      'model_providers.keyed.wire_api': 'responses',
    }),
    developer_instructions: GUIDANCE,
    check_for_update_on_startup: false,
    'analytics.enabled': false,
    'features.plugins': false,
  };
  return Object.entries(settings)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join('');
}

export const codexProgram = packagedProgram({
  release,
  signIn,

  prepare({ model }, { folder, home, scratch }) {
    freshSettings(scratch, { sessions: home, 'auth.json': signIn.file });
    writeFileSync(join(scratch, 'config.toml'), configuration(model));
    return {
      ...release.command(folder),
      ...signIn.environment([], { CODEX_HOME: scratch, NO_BROWSER: '1' }),
    };
  },

  profile: (round) => ({
    // Codex's own sandbox forbids writing to .git, so it is on only to make Codex ask.
    mode: round.askFirst ? 'read-only' : 'agent-full-access',
    limits: limitDetectors(),
  }),
});
