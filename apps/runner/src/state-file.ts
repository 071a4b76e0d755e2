import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** A small private JSON file that a killed writer leaves either old or new. */
export class StateFile<T> {
  constructor(readonly path: string) {}

  read(): T | undefined {
    // A power cut can leave the file empty.
    const text = existsSync(this.path) && readFileSync(this.path, 'utf8');
    return text ? (JSON.parse(text) as T) : undefined;
  }

  write(value: T, { flush = false } = {}): void {
    const draft = `${this.path}.${process.pid}`;
    mkdirSync(dirname(this.path), { recursive: true });
    try {
      writeFileSync(draft, JSON.stringify(value), { mode: 0o600, flush });
      renameSync(draft, this.path);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  }
}
