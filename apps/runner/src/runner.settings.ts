import { z } from 'zod';

const slots = z.int({ error: 'a whole number from 0 to 1000, without quotes' }).min(0).max(1000);
const yesOrNo = z.boolean({ error: 'true or false, without quotes' });

/** `runner.json` in the home folder. A key's `error` ends the sentence "KEY must be …". */
export const runnerSettings = z.strictObject({
  /** The gateway's gRPC address. */
  url: z
    .string({ error: 'HOST:PORT, such as "yard.example.com:7401"' })
    .trim()
    .regex(/^([\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i)
    .optional(),
  /** What it enrols as. Unset, the host name. */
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
  /** The authority that signed the server's certificate. */
  ca: z.string({ error: 'the path of a PEM file' }).trim().min(1).optional(),
  /** Calls another machine without TLS. */
  insecure: yesOrNo.optional(),
  /** Agrees to run jobs unconfined if no sandbox is to be had. */
  disposable: yesOrNo.optional(),
});

export type RunnerSettings = z.output<typeof runnerSettings>;
