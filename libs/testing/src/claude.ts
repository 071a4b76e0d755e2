import { mkdir, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { packagePath } from '#installation';

export const provideClaude = (home: string) => provideProgram(home, 'claude');

/** Gives a Yardmaster home a real agent program, which is fetched from npm only the first time. */
export async function provideProgram(home: string, name: string) {
  const { installAgent } = await import(packagePath('dist/apps/runner/src/main.js'));
  const installed = await installAgent(packagePath('node_modules/.cache/yardmaster'), name);
  const agents = join(home, 'runner', 'agents');
  await mkdir(agents, { recursive: true, mode: 0o700 });
  await symlink(installed, join(agents, basename(installed)));
}
