import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { Refusal } from '#refusal';
import { SILENCE_MS } from '#rpc';
import { readablePath } from './sandbox/readable-paths.js';

const wholeNumber = (min: number, max: number) =>
  z
    .int({ error: `a whole number from ${min} to ${max}, without quotes` })
    .min(min)
    .max(max);
const limit = (min: number, max: number) => {
  const error = `a whole number from ${min} to ${max}, or 0 for no limit, without quotes`;
  return z
    .int({ error })
    .refine((value) => value === 0 || (value >= min && value <= max), { error });
};
const yesOrNo = z.boolean({ error: 'true or false, without quotes' });

const strings = (example: string) =>
  z.array(z.string({ error: 'text in quotes' }).min(1), { error: `a list, such as ${example}` });

const variable = z.string({ error: 'the name of a variable' }).regex(/^[a-z_]\w*$/i);

/** A key's name alone was enough in release 0.1.0. It is still read, so that the runner starts and can say what to add. */
const modelKey = z.union(
  [
    z.string().min(1),
    z.strictObject({
      /** The variable that has the key on the runner, and the placeholder in the job. */
      name: variable,
      /** The base URL of the key's API. */
      url: z.string(),
      /** The variable from which the program reads its base URL. */
      urlVariable: variable,
      calls: z.array(z.string().regex(/^[A-Z]+ \/\S*$/)).optional(),
      headers: z.array(z.string().regex(/^[\w-]+$/)).default([]),
    }),
  ],
  {
    error:
      'an object with "name", "url" and "urlVariable", and perhaps "calls" (such as ["POST /chat"]) and "headers"',
  },
);

const program = z.strictObject(
  {
    command: strings('["my-agent", "--acp"]').min(1),
    /** The keys for which the program gets placeholders. */
    keys: z.array(modelKey, { error: 'a list of objects' }).default([]),
    variables: strings('["MY_AGENT_URL"]').default([]),
    /** Paths that the sandbox shows to the program. */
    readable: z
      .array(z.string({ error: 'an absolute path' }).startsWith('/'), { error: 'a list of paths' })
      .default([]),
  },
  { error: 'an object, such as {"command": ["my-agent", "--acp"]}' },
);

/** `runner.json` in the home folder. A key's `error` ends the sentence "KEY must be …". */
const runnerSettings = z.strictObject({
  /** The gateway's gRPC address. */
  url: z
    .string({ error: 'HOST:PORT, such as "yard.example.com:7401"' })
    .trim()
    .regex(/^([\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i)
    .optional(),
  /** The name under which the runner enrols. The default is the host name. */
  name: z.string({ error: 'a name of 1 to 255 characters' }).trim().min(1).max(255).optional(),
  tags: z
    .array(
      z
        .string({ error: 'a tag of 1 to 64 characters and no space' })
        .trim()
        .regex(/^[^\s\p{Cc}]{1,64}$/u),
      { error: 'a list, such as ["linux", "gpu"]' },
    )
    .default([]),
  slots: wholeNumber(0, 1000).default(4),
  checkSlots: wholeNumber(0, 1000).default(2),
  demos: z
    .strictObject(
      { maxConcurrent: wholeNumber(1, 8).default(2) },
      { error: 'an object, such as {"maxConcurrent": 2}' },
    )
    .prefault({}),
  /** The authority that signed the server's certificate. */
  ca: z.string({ error: 'the path of a PEM file' }).trim().min(1).optional(),
  /** Allows calls to another machine without TLS. */
  insecure: yesOrNo.optional(),
  /** How often the server is pinged, and how long it has to answer. */
  silenceSeconds: wholeNumber(1, 3600).default(SILENCE_MS / 1000),
  /** Agrees to run jobs unconfined if no sandbox is to be had. Agents then ask before they act. */
  unsandboxed: yesOrNo.optional(),
  /** Agrees to run jobs without a sandbox, and lets agents act without asking. */
  disposable: yesOrNo.optional(),
  /** The runner's disk does not outlast it, so a drain ends with saving its work and leaving the fleet. */
  ephemeral: yesOrNo.optional(),
  /** How long an ephemeral runner's drain waits for its jobs. */
  drainSeconds: wholeNumber(0, 86_400).default(7200),
  /** Further agent programs that speak the Agent Client Protocol. */
  programs: z
    .record(
      z.string().regex(/^(?!(claude|codex|gemini|opencode|command)$)[a-z][a-z\d-]*$/),
      program,
      { error: 'programs by name, in lower case and other than the built-in ones' },
    )
    .default({}),
  /** Further folders and files that every job may read. */
  readable: strings('["~/tools"]').default([]),
  /** What all commands of one job may use together. */
  limits: z
    .strictObject(
      {
        /** The default is a share of the machine's memory. */
        memoryMb: limit(32, 2 ** 24).optional(),
        /** Threads count too, and a browser or a JVM has hundreds. */
        processes: limit(16, 2 ** 22).default(4096),
      },
      { error: 'an object, such as {"memoryMb": 8192, "processes": 4096}' },
    )
    .prefault({}),
  disk: z
    .strictObject(
      {
        /** The limit for the runner's folder. */
        limitGb: z.number({ error: 'a number above 0, without quotes' }).positive().default(100),
        minFreeGb: z.number({ error: 'a number from 0 up, without quotes' }).min(0).default(1),
        checkSeconds: z
          .number({ error: 'a number from 0.1 to 86400, without quotes' })
          .min(0.1)
          .max(86_400)
          .default(60),
      },
      { error: 'an object, such as {"limitGb": 100, "minFreeGb": 1}' },
    )
    .prefault({}),
});

export type RunnerSettings = z.output<typeof runnerSettings>;

/** Reads `runner.json` in the home folder. Each flag that was given overrides it. */
export function readSettings(home: string, flags: Partial<RunnerSettings> = {}): RunnerSettings {
  const path = join(home, 'runner.json');
  const { data, error } = runnerSettings.safeParse(
    normaliseKeys(readJson(path), runnerSettings, path),
  );
  if (error) throw invalidSettings(path, describe(error.issues[0] as z.core.$ZodIssue));
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  const readable = (flags.readable ?? data.readable).map((each) => readablePath(each.trim(), home));
  return { ...data, ca: data.ca && resolve(home, data.ca), ...Object.fromEntries(given), readable };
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
