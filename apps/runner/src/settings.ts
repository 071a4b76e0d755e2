import { z } from 'zod';
import { SILENCE_MS } from '#rpc';

const slots = z.int({ error: 'a whole number from 0 to 1000, without quotes' }).min(0).max(1000);
const yesOrNo = z.boolean({ error: 'true or false, without quotes' });

const strings = (example: string) =>
  z.array(z.string({ error: 'text in quotes' }).min(1), { error: `a list, such as ${example}` });

const program = z.strictObject(
  {
    command: strings('["my-agent", "--acp"]').min(1),
    /** The runner's variables that the program gets, and whose values are masked. */
    keys: strings('["MY_AGENT_KEY"]').default([]),
    variables: strings('["MY_AGENT_URL"]').default([]),
    /** Paths that the sandbox shows to the program. */
    readable: z
      .array(z.string({ error: 'an absolute path' }).startsWith('/'), { error: 'a list of paths' })
      .default([]),
  },
  { error: 'an object, such as {"command": ["my-agent", "--acp"]}' },
);

/** `runner.json` in the home folder. A key's `error` ends the sentence "KEY must be …". */
export const runnerSettings = z.strictObject({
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
  slots: slots.default(4),
  checkSlots: slots.default(2),
  demos: z
    .strictObject(
      {
        maxConcurrent: z
          .int({ error: 'a whole number from 1 to 8, without quotes' })
          .min(1)
          .max(8)
          .default(2),
      },
      { error: 'an object, such as {"maxConcurrent": 2}' },
    )
    .prefault({}),
  /** The authority that signed the server's certificate. */
  ca: z.string({ error: 'the path of a PEM file' }).trim().min(1).optional(),
  /** Allows calls to another machine without TLS. */
  insecure: yesOrNo.optional(),
  /** How often the server is pinged, and how long it has to answer. */
  silenceSeconds: z
    .int({ error: 'a whole number from 1 to 3600, without quotes' })
    .min(1)
    .max(3600)
    .default(SILENCE_MS / 1000),
  /** Agrees to run jobs unconfined if no sandbox is to be had. Agents then ask before they act. */
  unsandboxed: yesOrNo.optional(),
  /** Agrees to run jobs without a sandbox, and lets agents act without asking. */
  disposable: yesOrNo.optional(),
  /** The runner's disk does not outlast it, so a drain ends with saving its work and leaving the fleet. */
  ephemeral: yesOrNo.optional(),
  /** How long an ephemeral runner's drain waits for its jobs. */
  drainSeconds: z
    .int({ error: 'a whole number from 0 to 86400, without quotes' })
    .min(0)
    .max(86_400)
    .default(7200),
  /** Further agent programs that speak the Agent Client Protocol. */
  programs: z
    .record(
      z.string().regex(/^(?!(claude|codex|gemini|opencode|command)$)[a-z][a-z\d-]*$/),
      program,
      {
        error: 'programs by name, in lower case and other than the built-in ones',
      },
    )
    .default({}),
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
