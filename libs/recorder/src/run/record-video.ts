import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { PlacedStep } from '../format/step-expander.js';
import type { Result } from '../result.js';
import type { RecordingTools } from '../tools.js';
import { Encoder, VIDEO_FILE } from '../video/encoder.js';
import { FrameCapture } from '../video/frame-capture.js';
import { Actions } from './actions.js';
import { guardOrigins, launchBrowser, openPage } from './browser.js';
import { Player, type Playback } from './player.js';

const POSTER_FILE = 'poster.jpg';
const FAILURE_FILE = 'failure.png';

/** Records a scenario against an app that is up. Each file is added to `result` once it exists. */
export async function recordVideo(
  playback: Omit<Playback, 'leftOrigins'>,
  { tools, out }: { tools: RecordingTools; out: string },
  result: Result,
  announce: (step: PlacedStep) => void,
): Promise<void> {
  const { scenario, render, secrets, stopped } = playback;
  const browser = await launchBrowser(tools.chromium);
  const encoder = new Encoder(tools.ffmpeg, out, render.fps, stopped);
  stopped.addEventListener('abort', () => void browser.close());
  try {
    stopped.throwIfAborted();
    const leftOrigins = await guardOrigins(browser, scenario.origins);
    const page = await openPage(browser, scenario, secrets);
    const blank = await browser.newPage({ viewport: { width: 100, height: 100 } });
    const capture = await FrameCapture.open(page, blank, encoder, render, scenario.viewport);
    const actions = new Actions(page, scenario, secrets, out);
    const player = new Player(page, actions, capture, { ...playback, leftOrigins });
    result.screenshots = actions.screenshots;

    const failure = await player.play(announce);
    if (failure) {
      // A page that hangs gives no screenshot, and the failure is still worth telling.
      result.failureScreenshot = await page
        .screenshot({ path: join(out, FAILURE_FILE), timeout: 10_000, caret: 'initial' })
        .then(
          () => FAILURE_FILE,
          () => undefined,
        );
      await player.showFailure(failure);
    }
    const durationMs = await capture.finish();
    if (capture.poster) {
      result.otherFormats = await encoder.finish(render.formats);
      await writeFile(join(out, POSTER_FILE), capture.poster);
      Object.assign(result, { video: VIDEO_FILE, poster: POSTER_FILE, durationMs });
    }
    if (failure) throw failure;
  } finally {
    await Promise.all([encoder.abandon(), browser.close()]);
  }
}
