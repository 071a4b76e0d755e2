import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

const LIMIT_BYTES = 10 * 1024 * 1024;

/** A log that is rotated when full and keeps one old file, so it uses at most twice its limit. */
export class LogFile {
  constructor(
    readonly path: string,
    private readonly limitBytes = LIMIT_BYTES,
  ) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    this.append(Buffer.alloc(0));
  }

  readonly append = (chunk: Buffer): void => {
    try {
      const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
      if (size > 0 && size + chunk.length > this.limitBytes) {
        renameSync(this.path, `${this.path}.previous`);
      }
      appendFileSync(this.path, chunk, { mode: 0o600 });
    } catch {
      // A full disk loses log lines, but must not crash the supervisor.
    }
  };
}
