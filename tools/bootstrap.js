// Installs and builds whatever is missing or stale. It runs before any dependency exists, so it
// uses Node's own modules only. It writes to standard error, which keeps `npm pack`'s output clean.
// With --generate-only it stops at the code that is generated from the protos.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { requireSupportedNode } from '../bin/node-version.js';

const GENERATED = 'libs/contracts/generated';

requireSupportedNode();
refuseLinkedGitInstall();
process.chdir(fileURLToPath(new URL('..', import.meta.url)));
install();
if (process.argv.includes('--generate-only')) {
  runIfStale('Generating', 'contracts:generate', ['proto'], [GENERATED]);
} else {
  runIfStale('Building', 'yardmaster:build', ['apps', 'libs', 'proto'], ['dist', GENERATED]);
}

/** npm links the global name to its temporary clone, deletes that clone, and may report success. */
function refuseLinkedGitInstall() {
  const { env } = process;
  const global = env.npm_config_global === 'true' || env.npm_config_location === 'global';
  if (env._PACOTE_NO_PREPARE_ && global && env.npm_config_install_links !== 'true') {
    fail(
      'npm cannot build a global package from a git URL by default; run the same command again with --install-links.',
    );
  }
}

function install() {
  /** @type {(lock: string) => Record<string, { version?: string; optional?: boolean }>} */
  const packagesOf = (lock) => JSON.parse(read(lock) ?? '{}').packages ?? {};
  const installed = packagesOf('node_modules/.package-lock.json');
  const complete = Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
  if (complete) return;
  step('Installing dependencies', 'npm', [
    ...['install', '--no-save', '--ignore-scripts', '--loglevel=error'],
    // These undo the flags of an npm command that this one runs under, such as `pack --dry-run`.
    ...['--include=dev', '--no-global', '--location=project', '--prefix=.', '--no-dry-run'],
  ]);
}

/**
 * Nx rewrites `dist` even from its cache, under any Yardmaster that is running, so ask it rarely.
 * @param {string} title
 * @param {string} target
 * @param {string[]} inputs
 * @param {string[]} outputs
 */
function runIfStale(title, target, inputs, outputs) {
  const stamp = `.nx/last-${target.replace(':', '-')}`;
  const settings = readdirSync('.').filter((name) => /\.(json|yaml)$/.test(name));
  const sources = fingerprint([...inputs, ...settings]);
  const state = () => `${sources} ${fingerprint(outputs)}`;
  if (read(stamp) === state()) return;
  step(title, 'node_modules/.bin/nx', ['run', target, '--output-style=static']);
  writeFileSync(stamp, state());
}

/** @param {string[]} paths */
function fingerprint(paths) {
  const hash = createHash('sha256');
  /** @type {(path: string) => unknown} */
  const add = (path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return hash.update(`${path} ${stats?.size} ${stats?.mtimeMs}\n`);
    for (const name of readdirSync(path)) {
      const child = join(path, name);
      if (name !== 'node_modules' && child !== GENERATED) add(child);
    }
    return hash;
  };
  paths.forEach(add);
  return hash.digest('hex');
}

/** @param {string} path */
function read(path) {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/**
 * @param {string} title
 * @param {string} program
 * @param {string[]} args
 */
function step(title, program, args) {
  console.error(`${title}…`);
  if (spawnSync(program, args, { stdio: ['ignore', 2, 2] }).status !== 0) {
    fail(`${title} failed; put right what is reported above, and run the command again.`);
  }
}

/** @param {string} sentence */
function fail(sentence) {
  console.error(sentence);
  process.exit(1);
}
