import type { z } from 'zod';
import { Refusal } from '#refusal';

const MOST_EDITS = 2;

export function wrongSetting(sentence: string): Refusal {
  return new Refusal('INVALID_ARGUMENT', 'SETTING', sentence);
}

/** Reads `YARDMASTER_*` variables. A wrong one is refused by name, which stops a start. */
export class Environment {
  private readonly known = new Set<string>();

  constructor(readonly env: NodeJS.ProcessEnv) {}

  /** A key with a `<PLACEHOLDER>` is left out: whoever knows the full name passes it to `read`. */
  parse<Schema extends z.ZodObject>(schema: Schema): Values<Schema> {
    const fields = Object.entries<z.ZodType>(schema.shape).filter(([key]) => !key.includes('<'));
    for (const [key] of fields) this.known.add(`YARDMASTER_${key}`);
    const values = fields.map(([key, field]) => [key, this.read(key, field)]);
    return Object.fromEntries(values) as Values<Schema>;
  }

  /** Reads YARDMASTER_`name`. */
  read<T>(name: string, format: z.ZodType<T>): T {
    const variable = `YARDMASTER_${name}`;
    this.known.add(variable);
    // A Kubernetes Secret that was made from a file keeps that file's line end.
    const value = this.env[variable]?.trim() || undefined;
    const { success, data, error } = format.safeParse(value);
    if (success) return data;
    const cause = value === undefined ? 'is not set' : `is wrong: ${error.issues[0]?.message}`;
    throw wrongSetting(`The setting ${variable} ${cause}.`);
  }

  /**
   * A warning for each unknown variable that is spelt nearly like a setting that is unset. Any other
   * unknown variable may be meant for another service or version, or be Kubernetes's own.
   */
  misspellings(): string[] {
    const unset = [...this.known].filter((name) => !this.env[name]);
    const unknown = Object.keys(this.env).filter((name) => !this.known.has(name));
    return unknown.flatMap((name) => {
      const meant = unset.find((known) => isWithin(MOST_EDITS, bare(known), bare(name)));
      return meant ? `${name} is not a setting, and has no effect; did you mean ${meant}?` : [];
    });
  }
}

export type Values<Schema extends z.ZodObject> = Readonly<
  Omit<z.output<Schema>, `${string}<${string}`>
>;

/** A wrong case or a missing unit counts as no edit. */
const bare = (name: string) => name.toUpperCase().replace(/_(MS|FILE)$/, '');

/** Whether the edit distance between two names is at most `edits`. */
function isWithin(edits: number, one: string, other: string): boolean {
  if (one === other) return true;
  if (one[0] === other[0]) return isWithin(edits, one.slice(1), other.slice(1));
  if (edits === 0) return false;
  return (
    isWithin(edits - 1, one.slice(1), other) ||
    isWithin(edits - 1, one, other.slice(1)) ||
    isWithin(edits - 1, one.slice(1), other.slice(1))
  );
}
