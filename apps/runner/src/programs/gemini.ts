import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freshSettings, Package } from './package.js';
import { packagedProgram } from './packaged-program.js';
import { GUIDANCE } from './program.js';
import { SignIn } from './sign-in.js';

const release = new Package({
  name: 'gemini',
  title: 'Gemini CLI',
  npm: '@google/gemini-cli',
  version: '0.72.0',
  megabytes: 100,
  start: (modules) => [process.execPath, join(modules, '@google/gemini-cli/bundle/gemini.js')],
  smokeTestArgs: ['--version'],
});

const signIn = new SignIn(
  ['GEMINI_API_KEY'],
  'Gemini CLI has no key on the runner; start the runner with GEMINI_API_KEY set.',
);

const SETTINGS = {
  // Gemini's default of ten attempts holds a slot for minutes before it reports a limit.
  general: { maxAttempts: 3, enableAutoUpdate: false, enableAutoUpdateNotification: false },
  hooksConfig: { enabled: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: 'gemini-api-key' } },
};

export const geminiProgram = packagedProgram({
  release,
  signIn,

  prepare({ model }, { folder, home, scratch }) {
    freshSettings(scratch, { '.gemini/tmp': home });
    const settings = join(scratch, '.gemini/settings.json');
    writeFileSync(settings, JSON.stringify(SETTINGS));
    writeFileSync(join(scratch, '.gemini/GEMINI.md'), GUIDANCE);
    return {
      ...release.command(folder, '--acp', '--allowed-mcp-server-names', 'yardmaster'),
      ...signIn.environment(['GOOGLE_GEMINI_BASE_URL', 'GEMINI_MODEL'], {
        GEMINI_MODEL: model,
        GEMINI_CLI_HOME: scratch,
        // The file also serves as the system's settings, which override the repository's.
        GEMINI_CLI_SYSTEM_SETTINGS_PATH: settings,
        GEMINI_CLI_NO_RELAUNCH: 'true',
        // In an untrusted folder Gemini connects to no MCP server, not even the round's.
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
      }),
    };
  },

  profile: () => ({
    mode: 'default',
    limits: { error: ({ code }) => code === 429 },
  }),
});
