import { execa } from 'execa';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { commitFiles, createRepository } from '#testing';
import { AGENT, startTimer } from './agent-start.js';
import type { Environment } from './environment.js';
import { median, percentile, type Result, wallClock } from './measurement.js';

/** With what they depend on, these are about 300 packages. */
const MANIFEST = { private: true, dependencies: { express: '4.21.2', jest: '29.7.0' } };

const INSTALL = 'npm ci --no-audit --no-fund';
const WARM_UP = 2;

export async function warmStart(bench: Environment): Promise<Result> {
  const files = { 'package.json': JSON.stringify(MANIFEST), '.gitignore': 'node_modules\n' };
  const repository = await createRepository(join(bench.folder, 'shop'), { files });
  const inRepository = execa({ cwd: repository.folder, shell: true });
  // This also fills npm's cache, so the baseline downloads nothing.
  await inRepository('npm install --no-audit --no-fund');
  await commitFiles(repository, {}, 'Lock the packages');
  const lock = await readFile(join(repository.folder, 'package-lock.json'), 'utf8');

  const throughYardmaster = startTimer(await bench.up());
  const agent = `${AGENT} && test -x node_modules/.bin/jest`;
  const options = ['--repo', repository.folder, '--install', INSTALL, '--agent-command', agent];
  await bench.cli('project', 'create', 'B', ...options);
  const starts: number[] = [];
  for (let count = 0; count < WARM_UP + (bench.quick ? 15 : 60); count++) {
    starts.push(await throughYardmaster());
  }

  const installs: number[] = [];
  for (let count = 0; count < (bench.quick ? 3 : 7); count++) {
    await inRepository('rm -rf node_modules');
    const start = wallClock();
    await inRepository(`${INSTALL} --prefer-offline`);
    installs.push(wallClock() - start);
  }
  return {
    unit: 'ms',
    value: median(starts.slice(WARM_UP)),
    of: "from the start of the Run call to the agent's first instruction, packages in place, median",
    baseline: median(installs),
    against: '`npm ci` with every package in its cache',
    p99: percentile(starts.slice(WARM_UP), 99),
    firstStart: starts[0] ?? 0,
    packages: lock.match(/"node_modules\//g)?.length ?? 0,
  };
}
