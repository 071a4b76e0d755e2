import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { opencodeSignIn } from '../sign-ins/opencode-sign-in.js';
import type { LimitDetectors } from './acp/usage-limit.js';
import { freshSettings, Package } from './package.js';
import { packagedProgram } from './packaged-program.js';
import { GUIDANCE } from './program.js';

const release = new Package({
  name: 'opencode',
  title: 'OpenCode',
  npm: 'opencode-ai',
  version: '1.19.5',
  megabytes: 200,
  start: (modules) => [
    join(modules, `opencode-${process.platform}-${process.arch}`, 'bin/opencode'),
  ],
  smokeTestArgs: ['--version'],
});

/** OpenCode retries silently for as long as it is refused. Only its log shows the limit. */
const limits: LimitDetectors = {
  log: (line) =>
    /stream error/.test(line) && /\b429\b|(rate|usage).limit|quota|too many requests/i.test(line)
      ? {}
      : undefined,
};

export const opencodeProgram = packagedProgram({
  release,
  signIn: opencodeSignIn,
  notSignedIn:
    "OpenCode is not signed in on the runner; run `yardmaster agent login opencode --as PROVIDER` there, with that provider's key.",

  prepare(_task, { folder, home, scratch }) {
    freshSettings(scratch, {});
    const guidance = join(scratch, 'guidance.md');
    writeFileSync(guidance, GUIDANCE);
    writeFileSync(join(scratch, 'settings.json'), JSON.stringify({ instructions: [guidance] }));
    // Without ripgrep these tools would download it from GitHub. The agent can search with its shell.
    const search = which.sync('rg', { nothrow: true }) ? {} : { grep: 'deny', glob: 'deny' };
    return {
      ...release.command(folder, 'acp', '--print-logs', '--log-level', 'ERROR'),
      env: {
        XDG_CONFIG_HOME: scratch,
        XDG_DATA_HOME: scratch,
        OPENCODE_DB: join(home, 'opencode.db'),
        OPENCODE_CONFIG: join(scratch, 'settings.json'),
        OPENCODE_PERMISSION: JSON.stringify({
          bash: 'ask',
          edit: 'ask',
          webfetch: 'ask',
          ...search,
        }),
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        // Without these, OpenCode runs a repository's MCP servers, and obeys its settings. Its plugins run regardless.
        OPENCODE_DISABLE_PROJECT_CONFIG: '1',
        OPENCODE_PURE: '1',
      },
    };
  },

  profile: (round) => ({
    model: round.task.model,
    limits,
  }),
});
