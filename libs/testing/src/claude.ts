import { mkdir, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { packagePath } from '#installation';

/** Gives a Yardmaster home the real Claude Code, which is fetched from npm only the first time. */
export async function provideClaude(home: string) {
  const { installAgent } = await import(packagePath('dist/apps/runner/src/main.js'));
  const installed = await installAgent(packagePath('node_modules/.cache/yardmaster'), 'claude');
  const agents = join(home, 'runner', 'agents');
  await mkdir(agents, { recursive: true, mode: 0o700 });
  await symlink(installed, join(agents, basename(installed)));
}
