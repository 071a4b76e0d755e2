import { execaSync } from 'execa';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import which from 'which';
import type { Environment } from './environment.js';
import { miseData, miseInstalls } from './tool-folders.js';

const ANSWER_MS = 10_000;

/**
 * How a job uses the operator's mise. Its global configuration stays hidden, because `[env]` there
 * often holds tokens. The versions that it chooses go on PATH instead, where a shim looks if the
 * repository names none.
 */
export function findMise(workspace: string): { bins: string[]; env: Environment } {
  const program = which.sync('mise', { nothrow: true });
  if (!program || !existsSync(miseInstalls())) return { bins: [], env: {} };
  const ask = (args: string[], env?: Environment) => {
    const options = { cwd: homedir(), timeout: ANSWER_MS, stdin: 'ignore', reject: false } as const;
    const said = execaSync(program, args, { ...options, env: { ...env, MISE_OFFLINE: '1' } });
    return said.failed ? '' : said.stdout;
  };
  const shims = join(miseData(), 'shims');
  // A shim must know the folder that it lies in. Otherwise it finds itself on PATH, again and again.
  const shared = { MISE_SHARED_INSTALL_DIRS: miseInstalls(), MISE_SYSTEM_SHIMS_DIR: shims };
  // An older mise knows only one folder of versions, so a job cannot add to the operator's.
  const canShare = ask(['settings', 'get', 'system_shims_dir'], shared).includes(shims);
  return {
    bins: ask(['bin-paths']).split('\n').filter(isAbsolute),
    env: {
      MISE_DATA_DIR: miseData(),
      MISE_INSTALLS_DIR: canShare ? '~/.local/share/mise/installs' : miseInstalls(),
      ...(canShare && {
        ...shared,
        MISE_DOWNLOADS_DIR: '~/.local/share/mise/downloads',
        MISE_SHIMS_DIR: '~/.local/share/mise/shims',
      }),
      // Nobody is there to answer mise's question, and the repository's code runs anyway.
      MISE_TRUSTED_CONFIG_PATHS: workspace,
    },
  };
}
