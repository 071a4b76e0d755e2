import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { below, GEMINI_CALLS } from '../model/route.js';
import { pickVariables } from '../sandbox/environment.js';
import { singleApi } from '../sign-ins/sign-in.js';
import { freshSettings, Package } from './package.js';
import { packagedProgram } from './packaged-program.js';
import { GUIDANCE } from './program.js';

const release = new Package({
  name: 'gemini',
  title: 'Gemini CLI',
  npm: '@google/gemini-cli',
  version: '0.72.0',
  megabytes: 100,
  start: (modules) => [process.execPath, join(modules, '@google/gemini-cli/bundle/gemini.js')],
  smokeTestArgs: ['--version'],
});

const signIn = singleApi({
  program: 'gemini',
  variables: ['GEMINI_API_KEY'],
  urlVariable: 'GOOGLE_GEMINI_BASE_URL',
  url: 'https://generativelanguage.googleapis.com',
  calls: below('/v1beta', GEMINI_CALLS),
  headers: (key) => ({ 'x-goog-api-key': key }),
});

const SETTINGS = {
  // Gemini's default of ten attempts holds a slot for minutes before it reports a limit.
  general: { maxAttempts: 3, enableAutoUpdate: false, enableAutoUpdateNotification: false },
  hooksConfig: { enabled: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: 'gemini-api-key' } },
};

/**
 * A repository's settings would override these, and run hooks. Gemini has no switch for that: it
 * skips system settings that root does not own. So this script tells it that there are none.
 */
const SKIP_REPOSITORY_SETTINGS = `
const fs = require('node:fs');
const { existsSync } = fs;
const settings = require('node:path').resolve('.gemini/settings.json');
fs.existsSync = (path) => path !== settings && existsSync(path);
require('node:module').syncBuiltinESMExports();
`;

export const geminiProgram = packagedProgram({
  release,
  signIn,
  notSignedIn:
    'Gemini CLI is not signed in on the runner; run `yardmaster agent login gemini` there, with an API key.',

  prepare({ model }, { folder, home, scratch }) {
    freshSettings(scratch, { '.gemini/tmp': home });
    writeFileSync(join(scratch, '.gemini/settings.json'), JSON.stringify(SETTINGS));
    writeFileSync(join(scratch, '.gemini/GEMINI.md'), GUIDANCE);
    const preload = join(scratch, 'preload.cjs');
    writeFileSync(preload, SKIP_REPOSITORY_SETTINGS);
    const command = release.command(folder, '--acp', '--allowed-mcp-server-names', 'yardmaster');
    const [node = '', ...args] = command.argv;
    return {
      ...command,
      argv: [node, '--require', preload, ...args],
      env: {
        ...pickVariables(['GEMINI_MODEL']),
        ...(model && { GEMINI_MODEL: model }),
        GEMINI_CLI_HOME: scratch,
        GEMINI_CLI_NO_RELAUNCH: 'true',
        // In an untrusted folder Gemini connects to no MCP server, not even the round's.
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
      },
    };
  },

  profile: () => ({
    mode: 'default',
    limits: { error: ({ code }) => code === 429 },
  }),
});
