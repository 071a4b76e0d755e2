import { isUtf8 } from 'node:buffer';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { z } from 'zod';
import { Failure, type Place, sentenceAt } from '../failure.js';

const FILE_LIMIT = 1024 * 1024;

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** Reads a repository's demo files, and collects the warnings about them. */
export class Reader {
  readonly warnings = new Set<string>();
  private readonly root: string;

  constructor(root: string) {
    this.root = realpathSync(root);
  }

  warn(place: Place, warning: string): void {
    this.warnings.add(sentenceAt({ ...place, via: undefined }, warning));
  }

  /** Returns nothing if there is no such file. */
  json(file: string): unknown {
    const refuse = (cause: string) => new Failure('invalid', cause, { file });
    const path = resolve(this.root, file);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw refuse('this is not a file; name a JSON file.');
    if (this.holds(path) && !this.holds(realpathSync(path))) {
      throw refuse('it links to a file outside the repository; commit the file itself.');
    }
    if (stats.size > FILE_LIMIT) throw refuse('it is larger than the limit of 1 MiB; shorten it.');
    const bytes = readFileSync(path);
    if (!isUtf8(bytes) || bytes.includes(0)) throw refuse('it is not UTF-8; save it as UTF-8.');
    const text = new TextDecoder().decode(bytes);
    try {
      return JSON.parse(text);
    } catch (error) {
      const said = (error as Error).message
        .replace(/\s+/g, ' ')
        .replace(
          /(?: in JSON)? at position (\d+).*/,
          (_, at) => ` on line ${text.slice(0, Number(at)).split('\n').length}`,
        );
      throw refuse(`it is not valid JSON (${said}); correct it.`);
    }
  }

  /** The format gains fields without a new version, so an unknown key is only a warning. */
  parse<T>(schema: z.ZodType<T>, value: unknown, place: Place): T {
    const parsed = schema.safeParse(value, { reportInput: true, error: describe });
    if (!parsed.success) {
      const [issue] = parsed.error.issues;
      throw new Failure('invalid', `${issue?.path.join('.') || 'it'} ${issue?.message}.`, place);
    }
    for (const key of droppedKeys(value, parsed.data)) {
      if (key !== '$schema') this.warn(place, `the unknown key "${key}" is ignored.`);
    }
    return parsed.data;
  }

  private holds(path: string): boolean {
    return path.startsWith(this.root + sep);
  }
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

function droppedKeys(given: unknown, kept: unknown): string[] {
  if (given === kept || !isObject(given) || !isObject(kept)) return [];
  return Object.keys(given).flatMap((key) =>
    Object.hasOwn(kept, key)
      ? droppedKeys(given[key], kept[key]).map((inner) => `${key}.${inner}`)
      : [key],
  );
}

/** Returns the words that follow a field's name in an error. */
function describe(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'is missing; add it';
  const given = isObject(issue.input) ? '' : `, not ${JSON.stringify(issue.input).slice(0, 60)}`;
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPES[issue.expected] ?? issue.expected}${given}`;
    case 'invalid_value':
      return `must be ${issue.values.map((value) => JSON.stringify(value)).join(' or ')}${given}`;
    case 'too_small':
      return issue.origin === 'number'
        ? `must be at least ${issue.minimum}${given}`
        : 'must not be empty';
    case 'too_big':
      return issue.origin === 'array'
        ? `must have at most ${issue.maximum} entries`
        : `must be at most ${issue.maximum}${given}`;
    default:
      return `cannot be ${JSON.stringify(issue.input).slice(0, 60)}`;
  }
}
