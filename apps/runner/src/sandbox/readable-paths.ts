import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { Refusal } from '#refusal';
import { JOB_HOME, JOB_WORKSPACE } from './job-user.js';
import { realPaths } from './toolchains.js';

/** The usual places of a person's logins, from their home folder. */
const LOGINS = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker/config.json', '.config/gcloud'],
  ...['.netrc', '.git-credentials', '.config/gh', '.npmrc', '.pypirc', '.cargo/credentials.toml'],
  ...['.claude/.credentials.json', '.claude.json', '.codex/auth.json', '.gemini/oauth_creds.json'],
  ...['.local/share/opencode/auth.json', '.local/share/uv/credentials', '.local/share/keyrings'],
];

/** The sandbox has its own of these. */
const SANDBOX_OWN = ['/proc', '/dev', JOB_WORKSPACE, JOB_HOME];

const isWithin = (path: string, folder: string) =>
  folder === '/' || path === folder || path.startsWith(`${folder}/`);
const overlap = (one: string, other: string) => isWithin(one, other) || isWithin(other, one);

/** Spells out a path that the operator wants jobs to read, or refuses it. `home` is Yardmaster's. */
export function readablePath(written: string, home: string): string {
  const path = written.replace(/^~(?=\/|$)/, homedir);
  const problem = isAbsolute(path)
    ? problemOf(resolve(path), home)
    : 'is not an absolute path; begin it with / or ~/';
  if (!problem) return resolve(path);
  const sentence = `Jobs cannot be shown ${JSON.stringify(written)} ("readable" in runner.json, or --readable), which ${problem}.`;
  throw new Refusal('INVALID_ARGUMENT', 'SETTINGS', sentence);
}

function problemOf(path: string, home: string): string | undefined {
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EACCES'
      ? 'this user may not read; allow that, or leave it out'
      : 'does not exist; correct it, or leave it out';
  }
  const real = realpathSync(path);
  const narrow = 'name only the folder of the tool';
  if (realPaths([homedir()]).some((userHome) => isWithin(userHome, real))) {
    return `holds the whole home folder; ${narrow}`;
  }
  if (realPaths([resolve(home)]).some((own) => isWithin(real, own))) {
    return "is part of Yardmaster's own data; move the tool elsewhere";
  }
  const login = realPaths(LOGINS.map((it) => join(homedir(), it))).find((it) => overlap(it, real));
  if (login) return `would give away the login in ${login}; ${narrow}`;
  if (real === '/tmp' || SANDBOX_OWN.some((own) => overlap(own, real) || overlap(own, path))) {
    return `would replace a folder of the sandbox's own; ${narrow}`;
  }
  // A read-only mount does not keep a job from connecting to a socket.
  if (/^\/(var|var\/run|run|run\/user(\/.*)?)$/.test(real) || statSync(real).isSocket()) {
    return `would let jobs use this machine's sockets; ${narrow}`;
  }
  return undefined;
}
