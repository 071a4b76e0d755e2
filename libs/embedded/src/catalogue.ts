import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export type ProgramName =
  'postgres' | 'nats-server' | 'tmux' | 'bwrap' | 'git' | 'chromium' | 'ffmpeg';

export interface Entry {
  /** The Debian package. */
  apt: string;
  /** What follows `brew install`. Absent if the program does not exist for macOS. */
  brew?: string;
  /** Where to look besides PATH. One `*` stands for a version. */
  places?: string[];
  /** How to run the program from its unpacked package. Absent if it has to be installed. */
  unpacked?: {
    /** Paths inside the package, the program's own first. */
    executables: string[];
    versionFlag: string;
    /** Variables that name a folder inside the package. */
    folders?: Record<string, string>;
  };
}

export const CATALOGUE: Record<ProgramName, Entry> = {
  postgres: {
    apt: 'postgresql',
    brew: 'postgresql@17',
    places: [
      '/usr/lib/postgresql/*/bin/postgres',
      '/usr/pgsql-*/bin/postgres',
      '/opt/homebrew/opt/postgresql@*/bin/postgres',
      '/usr/local/opt/postgresql@*/bin/postgres',
      '/home/linuxbrew/.linuxbrew/opt/postgresql@*/bin/postgres',
    ],
    unpacked: {
      executables: ['usr/lib/postgresql/*/bin/postgres', 'usr/lib/postgresql/*/bin/initdb'],
      versionFlag: '--version',
    },
  },
  'nats-server': {
    apt: 'nats-server',
    brew: 'nats-server',
    unpacked: { executables: ['usr/*bin/nats-server'], versionFlag: '--version' },
  },
  tmux: {
    apt: 'tmux',
    brew: 'tmux',
    unpacked: { executables: ['usr/bin/tmux'], versionFlag: '-V' },
  },
  bwrap: {
    apt: 'bubblewrap',
    unpacked: { executables: ['usr/bin/bwrap'], versionFlag: '--version' },
  },
  git: {
    apt: 'git',
    brew: 'git',
    unpacked: {
      executables: ['usr/bin/git'],
      versionFlag: '--version',
      folders: {
        GIT_EXEC_PATH: 'usr/lib/git-core',
        GIT_TEMPLATE_DIR: 'usr/share/git-core/templates',
      },
    },
  },
  chromium: {
    apt: 'chromium',
    brew: '--cask google-chrome',
    places: [
      '/usr/bin/chromium-browser',
      '/usr/bin/google-chrome',
      '/Applications/Chromium.app/Contents/MacOS/Chromium',
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    ],
  },
  ffmpeg: { apt: 'ffmpeg', brew: 'ffmpeg' },
};

/** The files that match a path with at most one `*`, the highest version first. */
export function expand(pattern: string): string[] {
  const parts = /^(.*)\/([^/]*)\*([^/]*)(.*)$/.exec(pattern);
  if (!parts) return existsSync(pattern) ? [pattern] : [];
  const [, folder = '', prefix = '', suffix = '', rest = ''] = parts;
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => name.startsWith(prefix) && name.endsWith(suffix))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(folder, name, rest))
    .filter((path) => existsSync(path));
}
