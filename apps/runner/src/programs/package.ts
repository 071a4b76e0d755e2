import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { RunnerFolder } from '../disk/runner-folder.js';

/** A pinned release of an agent program on npm, which the runner keeps in its own folder. */
export class Package {
  constructor(
    readonly manifest: {
      name: string;
      title: string;
      npm: string;
      version: string;
      /** Further packages that it needs. */
      extraPackages?: string[];
      megabytes: number;
      /** The command that starts it from a node_modules folder. */
      start: (modules: string) => string[];
      /** With these arguments the program shows that it works, and exits. */
      smokeTestArgs: string[];
    },
  ) {}

  /** The folder is named by version, so that a runner never starts a release that it was not made for. */
  folder({ agents }: RunnerFolder): string {
    return join(agents, `${this.manifest.name}-${this.manifest.version}`);
  }

  readonly problem = (runner: RunnerFolder): string | undefined =>
    existsSync(this.folder(runner))
      ? undefined
      : `${this.manifest.title} is not installed on the runner; run \`yardmaster agent install ${this.manifest.name}\` there.`;

  command(runner: RunnerFolder, ...args: string[]): { argv: string[]; readable: string[] } {
    const folder = realpathSync(this.folder(runner));
    const argv = [...this.manifest.start(join(folder, 'node_modules')), ...args];
    return { argv, readable: [folder] };
  }
}

/**
 * Makes a program's settings folder anew, with links to what outlasts the attempt. So a hook that
 * an agent writes there is never run, and the runner never writes through an agent's link.
 */
export function freshSettings(folder: string, links: Record<string, string>): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    symlinkSync(target, join(folder, name));
  }
}
