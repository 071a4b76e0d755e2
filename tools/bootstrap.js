// Installs and builds whatever is missing or stale. It runs before any dependency exists, so it
// uses Node's own modules only. It writes to standard error, which keeps `npm pack`'s output clean.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { requireSupportedNode } from '../bin/node-version.js';

requireSupportedNode();
process.chdir(fileURLToPath(new URL('..', import.meta.url)));

if (!dependenciesMatchLock()) {
  // The flags undo those of an npm command that this one runs under, such as `pack --dry-run`.
  const flags = ['--no-save', '--include=dev', '--no-global', '--no-dry-run'];
  step('Installing dependencies', 'npm', ['install', '--ignore-scripts', ...flags]);
}
step('Building', 'node_modules/.bin/nx', ['run', 'yardmaster:build', '--output-style=static']);

function dependenciesMatchLock() {
  const packagesOf = (lock) => JSON.parse(readFileSync(lock, 'utf8')).packages;
  if (!existsSync('node_modules/.package-lock.json')) return false;
  const installed = packagesOf('node_modules/.package-lock.json');
  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

function step(title, program, args) {
  console.error(`${title}…`);
  if (spawnSync(program, args, { stdio: ['ignore', 2, 2] }).status === 0) return;
  console.error(`${title} failed; put right what is reported above, and run the command again.`);
  process.exit(1);
}
