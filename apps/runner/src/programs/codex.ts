import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OPENAI_CALLS } from '../model/route.js';
import { singleApi } from '../sign-ins/sign-in.js';
import type { LimitDetectors } from './acp/usage-limit.js';
import { freshSettings, Package } from './package.js';
import { packagedProgram } from './packaged-program.js';
import { GUIDANCE } from './program.js';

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

const signIn = singleApi({
  program: 'codex',
  variables: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  urlVariable: 'OPENAI_BASE_URL',
  url: 'https://api.openai.com/v1',
  calls: OPENAI_CALLS,
  headers: (key) => ({ authorization: `Bearer ${key}` }),
});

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

/** Only a custom provider takes a base URL and a key without a login. */
function configuration(model: string, baseUrl?: string): string {
  const settings = {
    ...(model && { model }),
    model_provider: 'keyed',
    'model_providers.keyed.name': 'OpenAI',
    'model_providers.keyed.base_url': baseUrl,
    'model_providers.keyed.env_key': 'CODEX_API_KEY',
    'model_providers.keyed.wire_api': 'responses',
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
  notSignedIn:
    'Codex is not signed in on the runner; run `yardmaster agent login codex` there, with an API key.',

  prepare({ model }, { folder, home, scratch }, { OPENAI_BASE_URL }) {
    freshSettings(scratch, { sessions: home });
    writeFileSync(join(scratch, 'config.toml'), configuration(model, OPENAI_BASE_URL));
    return {
      ...release.command(folder),
      env: { CODEX_HOME: scratch, NO_BROWSER: '1' },
    };
  },

  profile: (round) => ({
    // Codex's own sandbox forbids writing to .git, so it is on only to make Codex ask.
    mode: round.askFirst ? 'read-only' : 'agent-full-access',
    limits: limitDetectors(),
  }),
});
