import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { Refusal } from '#refusal';
import { type RunnerSettings, runnerSettings } from './settings.js';

/** Reads `runner.json` in the home folder. Each flag that was given overrides it. */
export function readSettings(home: string, flags: Partial<RunnerSettings> = {}): RunnerSettings {
  const path = join(home, 'runner.json');
  const { data, error } = runnerSettings.safeParse(
    normaliseKeys(readJson(path), runnerSettings, path),
  );
  if (error) throw invalidSettings(path, describe(error.issues[0] as z.core.$ZodIssue));
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  return { ...data, ca: data.ca && resolve(home, data.ca), ...Object.fromEntries(given) };
}

function readJson(path: string): unknown {
  if (!existsSync(path)) return {};
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)).trim() || '{}');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code)
      throw invalidSettings(path, `the file cannot be read (${code}); let this user read it`);
    throw invalidSettings(
      path,
      `the text is not JSON (${message.replace(/\s+/g, ' ')}); write it in UTF-8, with double quotes and no comments or trailing commas`,
    );
  }
}

const bare = (key: string) => key.toLowerCase().replace(/[\s_-]/g, '');

/** Spells each key as the schema does, so `CheckSlots` and `check_slots` are `checkSlots`. */
function normaliseKeys(value: unknown, schema: unknown, path: string): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const { def } = schema as z.ZodType;
  if ('innerType' in def) return normaliseKeys(value, def.innerType, path);
  const entries = Object.entries(value);
  if (schema instanceof z.ZodRecord) {
    return Object.fromEntries(
      entries.map(([key, each]) => [key, normaliseKeys(each, schema.valueType, path)]),
    );
  }
  if (!(schema instanceof z.ZodObject)) return value;
  const known = Object.keys(schema.shape);
  const normalised: Record<string, unknown> = {};
  for (const [written, each] of entries) {
    const key = known.find((name) => bare(name) === bare(written));
    if (!key)
      throw invalidSettings(path, `"${written}" is not a setting; use one of ${known.join(', ')}`);
    if (key in normalised) throw invalidSettings(path, `"${key}" is set twice; keep one`);
    normalised[key] = normaliseKeys(each, schema.shape[key], path);
  }
  return normalised;
}

function describe({ path, message }: z.core.$ZodIssue): string {
  if (path.length === 0) return 'the settings must be one object, such as {"slots": 4}';
  return `"${z.core.toDotPath(path)}" must be ${message}; correct it, or leave it out`;
}

function invalidSettings(path: string, cause: string): Refusal {
  return new Refusal('INVALID_ARGUMENT', 'SETTINGS', `In ${path}, ${cause}.`);
}
