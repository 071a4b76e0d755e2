import { setTimeout as sleep } from 'node:timers/promises';
import type { JSHandle, Page } from 'playwright-core';
import type { Render } from '../format/config.js';
import { createPainter, type Paint } from '../page-scripts.js';
import type { Encoder } from './encoder.js';
import { type OverlayFrame, type Size, Overlay } from './overlay.js';

const FIRST_PICTURE_MS = 30_000;

/** The video's size: what `render` says, with the viewport's shape for what it leaves out. */
function sizeOf({ width, height }: Render, viewport: Size): Size {
  const scale = width ? width / viewport.width : height ? height / viewport.height : 1;
  const even = (pixels: number) => 2 * Math.round(pixels / 2);
  return {
    width: even(width ?? viewport.width * scale),
    height: even(height ?? viewport.height * scale),
  };
}

/**
 * Samples the page and the overlay at the frame rate. Frames are painted later, from a queue, so a
 * busy machine delays the video without making it stutter.
 */
export class FrameCapture {
  /** The last frame that no title covered. */
  poster?: Buffer;
  private frames = 0;
  private readonly frameMs: number;
  private timer?: NodeJS.Timeout;
  private nextTime = 0;
  private picture?: Buffer;
  private last?: { picture: Buffer; drawn: string };
  private painted?: Buffer;
  private holding = false;
  /** Frames in which nothing happened, held back until it is known how many there are. */
  private idleFrames = 0;
  private queue = Promise.resolve();

  private constructor(
    readonly overlay: Overlay,
    private readonly page: Page,
    private readonly painter: JSHandle<Paint>,
    private readonly encoder: Encoder,
    private readonly settings: Render & { viewport: Size },
  ) {
    this.frameMs = 1000 / settings.fps;
  }

  static async open(page: Page, blank: Page, encoder: Encoder, render: Render, viewport: Size) {
    const size = sizeOf(render, viewport);
    const painter = await blank.evaluateHandle(createPainter, { size, viewport });
    return new FrameCapture(new Overlay(viewport), page, painter, encoder, { ...render, viewport });
  }

  get running(): boolean {
    return this.timer !== undefined;
  }

  /** Capture starts with a new picture, so that nothing from off camera is shown. */
  async start(): Promise<void> {
    if (this.running) return;
    this.picture = undefined;
    await this.page.screencast.start({
      size: this.settings.viewport,
      quality: 92,
      onFrame: ({ data }) => void (this.picture = data),
    });
    for (const deadline = Date.now() + FIRST_PICTURE_MS; !this.picture; await sleep(10)) {
      if (Date.now() > deadline || this.page.isClosed()) throw new Error('no picture came');
    }
    this.nextTime = performance.now();
    this.timer = setInterval(() => this.sample(), this.frameMs).unref();
    this.sample();
  }

  async pause(): Promise<void> {
    if (!this.running) return;
    this.sample();
    this.releaseIdle();
    clearInterval(this.timer);
    this.timer = undefined;
    await this.page.screencast.stop();
  }

  /** Waits for the viewer's sake. This time is never cut as idle. */
  async hold(ms: number, signal: AbortSignal): Promise<void> {
    if (!this.running) return;
    this.sample();
    this.holding = true;
    await sleep(ms, undefined, { signal });
    this.sample();
    this.holding = false;
  }

  /** Waits for the last frame to reach the encoder, and returns the video's length. */
  async finish(): Promise<number> {
    await this.pause();
    await this.queue;
    return Math.round(this.frames * this.frameMs);
  }

  private sample(): void {
    const { picture } = this;
    for (; picture && this.nextTime <= performance.now(); this.nextTime += this.frameMs) {
      const drawn = this.overlay.frameAt(this.nextTime);
      const samePicture = this.last?.picture.equals(picture);
      const same = samePicture && this.last?.drawn === JSON.stringify(drawn);
      if (same && !this.holding) {
        this.idleFrames++;
        continue;
      }
      this.releaseIdle();
      if (!same) this.enqueue(() => this.paint(drawn, samePicture ? undefined : picture));
      this.last = { picture, drawn: JSON.stringify(drawn) };
      this.repeat(1);
    }
  }

  private releaseIdle(): void {
    const { thresholdMs, compressToMs } = this.settings.idle;
    const idleMs = this.idleFrames * this.frameMs;
    const keptMs = idleMs > thresholdMs ? Math.min(idleMs, compressToMs) : idleMs;
    this.repeat(Math.round(keptMs / this.frameMs));
    this.idleFrames = 0;
  }

  private async paint(drawn: OverlayFrame, picture: Buffer | undefined): Promise<void> {
    const jpeg = await this.painter.evaluate((paint, frame) => paint(frame.drawn, frame.jpeg), {
      drawn,
      jpeg: picture?.toString('base64'),
    });
    this.painted = Buffer.from(jpeg, 'base64');
    if (!drawn.title || !this.poster) this.poster = this.painted;
  }

  private repeat(count: number): void {
    this.frames += count;
    this.enqueue(async () => {
      for (let n = 0; n < count && this.painted; n++) await this.encoder.write(this.painted);
    });
  }

  private enqueue(work: () => Promise<void>): void {
    this.queue = this.queue.then(work);
    // `finish` reports a failure.
    this.queue.catch(() => undefined);
  }
}
