import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homeFolder } from '#installation';

export const HOME = homeFolder();

export function inHome(...segments: string[]): string {
  return join(HOME, ...segments);
}

/** A JSON file in the home folder. Only its owner can read it, and it is never seen half written. */
export class HomeFile<T> {
  readonly path: string;

  constructor(...segments: string[]) {
    this.path = inHome(...segments);
  }

  /** Returns undefined if the file is missing or is not JSON. */
  read(): T | undefined {
    try {
      return JSON.parse(readFileSync(this.path, 'utf8')) as T;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (error instanceof SyntaxError || code === 'ENOENT') return undefined;
      throw unusableHome(message);
    }
  }

  write(value: T): void {
    const temporary = `${this.path}.${process.pid}`;
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      writeFileSync(temporary, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, flush: true });
      renameSync(temporary, this.path);
    } catch (error) {
      throw unusableHome((error as Error).message);
    }
  }
}

export function unusableHome(cause: string): Error {
  return new Error(
    `The folder ${HOME} cannot be used (${cause}); put that right, or set YARDMASTER_HOME to a folder of your own.`,
  );
}
