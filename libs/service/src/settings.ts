import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { SERVICE_NAMES, type ServiceName } from '#installation';
import { Refusal } from '#refusal';
import { SILENCE_MS } from '#rpc';
import { isSlipFor } from './spelling.js';

export { SERVICE_NAMES, type ServiceName };

const FIRST_DEFAULT_PORT = 7410;

const milliseconds = z.coerce.number('expected a number of milliseconds').int();

function isAddress(text: string): boolean {
  const port = Number(/^(?:[\w.-]+|\[[\da-f:.]+\]):(\d+)$/i.exec(text)?.[1]);
  return port >= 1 && port <= 65_535;
}

const address = z.string().refine(isAddress, 'expected one HOST:PORT');
const addresses = z
  .string()
  .transform((list) => list.split(',').map((each) => each.trim()))
  .refine((list) => list.every(isAddress), 'expected HOST:PORT, or several with commas between')
  .transform(String);

/** A setting that names a file, read as its contents. */
export const file = z.string().transform((path, context) => {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // A key may have been given in place of its path, and must not reach a log.
    const named = path.includes('\n') ? 'it is not a path' : `${path} cannot be read (${code})`;
    context.addIssue(`${named}; name a file that this user can read`);
    return z.NEVER;
  }
});

export function wrongSetting(sentence: string): Refusal {
  return new Refusal('INVALID_ARGUMENT', 'SETTING', sentence);
}

/** Reads `YARDMASTER_*` variables. A wrong one is refused by name, which stops a start. */
export class Settings {
  /** The process reads this one before any service starts. */
  private readonly known = new Set(['YARDMASTER_MONITOR_LISTEN']);

  constructor(
    readonly service: ServiceName,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Reads YARDMASTER_`name`. */
  read<T>(name: string, schema: z.ZodType<T>): T {
    const variable = `YARDMASTER_${name}`;
    this.known.add(variable);
    // A Kubernetes Secret that was made from a file keeps that file's line end.
    const value = this.env[variable]?.trim() || undefined;
    const { success, data, error } = schema.safeParse(value);
    if (success) return data;
    const cause = value === undefined ? 'is not set' : `is wrong: ${error.issues[0]?.message}`;
    throw wrongSetting(`The setting ${variable} ${cause}.`);
  }

  /** Reads YARDMASTER_`name`_MS. It may be 0 only if that is its default. */
  period(name: string, defaultMs: number): number {
    const least = Math.min(defaultMs, 1);
    return this.read(`${name}_MS`, milliseconds.min(least).default(defaultMs));
  }

  /**
   * A sentence for each variable that was not read and is spelt nearly like one that was missed.
   * Any other may be meant for another service, another version, or be Kubernetes's own.
   */
  slips(): string[] {
    const unset = [...this.known].filter((name) => !this.env[name]);
    const unread = Object.keys(this.env).filter((name) => !this.known.has(name));
    return unread.flatMap((name) => {
      const meant = unset.find((known) => isSlipFor(known, name));
      return meant ? `${name} is not a setting, and has no effect; did you mean ${meant}?` : [];
    });
  }

  get encryptionKey(): string {
    return this.read('ENCRYPTION_KEY', z.string().min(32, 'expected at least 32 characters'));
  }

  /** How long a replica may hang before its callers leave it and Postgres frees its row locks. */
  get silenceMs(): number {
    return this.period('SILENCE', SILENCE_MS);
  }

  /** Where the other services reach one: a name or several, each with any number of replicas. */
  addressOf(service: ServiceName): string {
    const port = FIRST_DEFAULT_PORT + SERVICE_NAMES.indexOf(service);
    return this.read(`${service.toUpperCase()}_ADDRESS`, addresses.default(`127.0.0.1:${port}`));
  }

  get listenAddress(): string {
    const own = this.addressOf(this.service);
    return this.read(`${this.service.toUpperCase()}_LISTEN`, address.prefault(own));
  }
}
