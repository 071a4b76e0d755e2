import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';

export const RESULT_FILE = 'result.json';

/** `failed`: a step failed. `invalid`: bad input, or the app never came up. `broken`: recording failed. */
export const EXIT_CODES = { passed: 0, failed: 1, invalid: 2, broken: 3 } as const;
export type Status = keyof typeof EXIT_CODES;

/** The repository's app can write where the recorder does, so a name must not lead elsewhere. */
const fileName = z.string().regex(/^\w[\w.-]*$/);

const resultSchema = z.object({
  status: z.enum(['passed', 'failed', 'invalid', 'broken']),
  /** The scenario's name, once it has been read. */
  name: z.string().optional(),
  /** One sentence, which includes the file and the step. Absent if it passed. */
  cause: z.string().optional(),
  file: z.string().optional(),
  /** The step that failed, such as `step 3` or `setup step 1`. */
  step: z.string().optional(),
  /** The end of the app's output, unless the scenario passed. */
  appLog: z.string().optional(),
  warnings: z.array(z.string()),
  /** The length of the video. */
  durationMs: z.number(),
  /** H.264 in mp4. A failed step leaves one too, unless it was off camera. */
  video: fileName.optional(),
  /** The webm and gif that `render.formats` asks for. */
  otherFormats: z.array(fileName),
  /** A JPEG. */
  poster: fileName.optional(),
  /** PNGs. */
  screenshots: z.array(fileName),
  failureScreenshot: fileName.optional(),
});
export type Result = z.infer<typeof resultSchema>;

/** What a recording left in its folder; nothing if it was killed before it could say. */
export async function readResult(folder: string): Promise<Result | undefined> {
  try {
    return resultSchema.parse(JSON.parse(await readFile(join(folder, RESULT_FILE), 'utf8')));
  } catch {
    return undefined;
  }
}
