import envPaths from 'env-paths';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';

const require = createRequire(import.meta.url);
const manifest = require.resolve('#package.json');

export const VERSION = (require(manifest) as { version: string }).version;

/** Raised whenever a runner and a server from either side of a change could not work together. */
export const RUNNER_PROTOCOL = 2;

export const SERVICE_NAMES = [
  'gateway',
  'board',
  'dispatcher',
  'fleet',
  'release',
  'review',
  'demo',
] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

/** A file that ships with the package, by its path in the repository. */
export function packagePath(...segments: string[]): string {
  return join(dirname(manifest), ...segments);
}

/** The folder that holds all state and the CLI's own login. */
export function homeFolder(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.YARDMASTER_HOME || envPaths('yardmaster', { suffix: '' }).data);
}
