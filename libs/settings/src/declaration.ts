import { readFileSync } from 'node:fs';
import { z } from 'zod';

interface Notes {
  /** Markdown for docs/reference/settings.md. */
  description: string;
  /** What applies while the variable is unset, where the schema's own default does not say. */
  unset?: string;
  /** `yardmaster up` keeps a secret out of the environment of the processes that it starts. */
  secret?: boolean;
}

const registry = z.registry<Notes>();

export const notesOf = (field: z.ZodType): Notes | undefined => registry.get(field);

/** Declares one field of a settings schema. Its key is the variable's name without `YARDMASTER_`. */
export function setting<T extends z.ZodType>(
  format: T,
  description: string,
  notes?: Omit<Notes, 'description'>,
): T {
  const field = format.clone();
  registry.add(field as z.ZodType, { description, ...notes });
  return field;
}

/** A number of milliseconds. It may be 0 only if that is its default. */
export function period(defaultMs: number, description: string) {
  return setting(milliseconds.min(Math.min(defaultMs, 1)).default(defaultMs), description);
}

export function ageLimit(defaultDays: number, description: string, fewest = 1) {
  return setting(positive.min(fewest).max(36_500).default(defaultDays), description);
}

export function sizeLimit(defaultMib: number, description: string) {
  return setting(positive.default(defaultMib), description);
}

/** Whether a schema marks a variable as a secret. `<NAME>` in a key stands for any name. */
export function isSecret(schema: z.ZodObject, variable: string): boolean {
  return Object.entries<z.ZodType>(schema.shape).some(
    ([key, field]) =>
      notesOf(field)?.secret &&
      new RegExp(`^YARDMASTER_${key.replace(/<\w+>/, '\\w+')}$`).test(variable),
  );
}

export const milliseconds = z.coerce.number('expected a number of milliseconds').int();
const positive = z.coerce.number().int().positive();

/** A path, which is read as the file's contents. */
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
