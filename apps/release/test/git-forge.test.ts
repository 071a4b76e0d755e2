import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createRepository, scratchFolder } from '#testing';
import { GitForge } from '../src/forges/git/git-forge.js';
import { forgeContract } from './forge-contract.js';

forgeContract(
  async () => {
    const scratch = await scratchFolder();
    const url = join(scratch.path, 'shop.git');
    const checkout = await createRepository(join(scratch.path, 'shop'));
    await checkout.run(['clone', '--bare', '.', url]);
    const hook = (branch) =>
      `#!/bin/sh\n[ "$1" != refs/heads/${branch} ] || { echo 'This branch is protected'; exit 1; }\n`;
    return {
      forge: (settings) =>
        new GitForge({ kind: 'git', url, mergeMethod: 'merge', expectedChecks: [], ...settings }),
      protect: (branch) => writeFile(join(url, 'hooks', 'update'), hook(branch), { mode: 0o755 }),
      stop: scratch.remove,
    };
  },
  { hosted: false },
);
