// Installs and builds whatever is missing or stale. It runs before any dependency exists, so it
// uses Node's own modules only. It writes to standard error, which keeps `npm pack`'s output clean.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { requireSupportedNode } from '../bin/node-version.js';

const OUTPUTS = ['dist', 'libs/contracts/generated'];
const STAMP = '.nx/last-build';

requireSupportedNode();
refuseLinkedGitInstall();
process.chdir(fileURLToPath(new URL('..', import.meta.url)));
install();
build();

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

/** Nx rewrites `dist` even from its cache, under any Yardmaster that is running, so ask it rarely. */
function build() {
  const settings = readdirSync('.').filter((name) => /\.(json|yaml)$/.test(name));
  const sources = fingerprint(['apps', 'libs', 'proto', ...settings]);
  const state = () => `${sources} ${fingerprint(OUTPUTS)}`;
  if (read(STAMP) === state()) return;
  step('Building', 'node_modules/.bin/nx', ['run', 'yardmaster:build', '--output-style=static']);
  writeFileSync(STAMP, state());
}

function fingerprint(paths) {
  const hash = createHash('sha256');
  const add = (path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return hash.update(`${path} ${stats?.size} ${stats?.mtimeMs}\n`);
    for (const name of readdirSync(path)) {
      const child = join(path, name);
      if (name !== 'node_modules' && !OUTPUTS.includes(child)) add(child);
    }
  };
  paths.forEach(add);
  return hash.digest('hex');
}

function read(path) {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

function step(title, program, args) {
  console.error(`${title}…`);
  if (spawnSync(program, args, { stdio: ['ignore', 2, 2] }).status !== 0) {
    fail(`${title} failed; put right what is reported above, and run the command again.`);
  }
}

function fail(sentence) {
  console.error(sentence);
  process.exit(1);
}
