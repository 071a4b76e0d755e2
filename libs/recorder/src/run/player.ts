import type { Locator, Page } from 'playwright-core';
import { Failure } from '../failure.js';
import type { Render } from '../format/config.js';
import type { Scenario } from '../format/scenario.js';
import type { PlacedStep } from '../format/step-expander.js';
import { boxOf, scroll } from '../page-scripts.js';
import type { FrameCapture } from '../video/frame-capture.js';
import type { Box } from '../video/overlay.js';
import type { Actions } from './actions.js';
import type { Secrets } from './secrets.js';

const MOTION_MS = 500;
const READING_MS_PER_CHARACTER = 50;
const CLICKED = ['click', 'fill', 'select'];
/** These show nothing new, so there is nothing to dwell on. */
const UNSEEN = ['wait', 'screenshot', 'marker'];

export interface Playback {
  scenario: Scenario;
  render: Render;
  secrets: Secrets;
  /** Aborted, with the origin, when the page tries to leave the allowed ones. */
  leftOrigins: AbortSignal;
  stopped: AbortSignal;
}

/** Plays the steps at a pace that a person can follow. */
export class Player {
  private readonly dwellMs: number;
  private readonly motionMs: number;
  private readonly interrupted: AbortSignal;

  constructor(
    private readonly page: Page,
    private readonly actions: Actions,
    private readonly capture: FrameCapture,
    private readonly playback: Playback,
  ) {
    this.dwellMs = playback.scenario.pacing.stepDwellMs;
    this.motionMs = Math.min(MOTION_MS, this.dwellMs);
    this.interrupted = AbortSignal.any([playback.leftOrigins, playback.stopped]);
  }

  /** Returns the failure of the first step that fails. */
  async play(announce: (step: PlacedStep) => void): Promise<Failure | undefined> {
    const { scenario, render, leftOrigins, stopped } = this.playback;
    let intro = render.cards.intro;
    for (const step of scenario.steps) {
      announce(step);
      try {
        if (step.record === false) await this.capture.pause();
        else if (intro) {
          await this.showTitle(scenario.name, scenario.description);
          intro = false;
        }
        await this.playStep(step);
        if (step === scenario.steps.at(-1)) {
          if (step.record !== false) await this.showPage();
          await this.hold(render.endHoldMs);
        }
        leftOrigins.throwIfAborted();
      } catch (error) {
        if (stopped.aborted || this.page.isClosed()) throw error;
        const cause = leftOrigins.aborted
          ? `the page tried to go to ${String(leftOrigins.reason)}, which is not allowed; add it to allowedOrigins if it should be.`
          : this.actions.explain(step, error as Error);
        return new Failure('failed', cause, step.place);
      }
    }
    if (render.cards.outro) await this.showTitle(scenario.name, 'Every step passed');
    return undefined;
  }

  /** Ends the video on the page as the step left it. */
  async showFailure({ place, message }: Failure): Promise<void> {
    const { overlay } = this.capture;
    overlay.hideTitle(0);
    overlay.zoomOut(this.motionMs);
    const cause = message.slice(message.indexOf(': ') + 2);
    overlay.setCaption(this.playback.secrets.mask(`Failed at ${place?.step}: ${cause}`));
    await this.capture.hold(2 * this.dwellMs, this.playback.stopped);
  }

  private async playStep(step: PlacedStep): Promise<void> {
    const { capture, actions, motionMs } = this;
    const { overlay } = capture;
    if (step.record === false) {
      await actions.perform(step, await actions.find(step), this.interrupted);
      return;
    }
    const scene = step.action === 'marker' && step.kind === 'scene';
    if (scene && this.playback.render.cards.scenes) await this.showTitle(step.title);

    // A video or a scene opens on its own page, and not on the one before it.
    const opening = step.action === 'navigate' && (!capture.running || overlay.showsTitle);
    if (opening) await capture.pause();
    else if (!scene && this.page.url() !== 'about:blank') await this.showPage();
    const target = await actions.find(step);
    // These steps act first and then show the result. The others show their target and then act.
    const actsFirst = ['navigate', 'scroll', 'assertText', 'waitForReady'].includes(step.action);
    if (actsFirst) await actions.perform(step, target, this.interrupted);
    if (opening) await this.showPage();

    const box = target && (await this.bringIntoView(target));
    const written = step.caption ?? (step.action === 'marker' && !scene ? step.title : undefined);
    const caption = written && this.playback.secrets.mask(written);
    const zoomed = box && step.zoom;
    const pointed = box && (CLICKED.includes(step.action) || step.action === 'hover');
    if (zoomed) overlay.zoomTo(box, zoomed, motionMs);
    if (pointed) overlay.pointAt(box, motionMs);
    overlay.setCaption(caption, box);
    if (caption) await this.showPage();
    if (zoomed || pointed) await this.hold(motionMs * 1.2);
    if (CLICKED.includes(step.action)) {
      overlay.click();
      await this.hold(motionMs * 0.3);
    }
    if (!actsFirst) await actions.perform(step, target, this.interrupted);

    // What a click brings about may be anywhere on the page.
    if (step.action === 'click') overlay.zoomOut(motionMs);
    const dwellMs = caption
      ? this.readingMs(caption)
      : UNSEEN.includes(step.action)
        ? 0
        : this.dwellMs;
    await this.hold(dwellMs + (step.hold ?? 0));
    overlay.setCaption(undefined);
    if (zoomed && step.action !== 'click') {
      overlay.zoomOut(motionMs);
      await this.hold(motionMs);
    }
  }

  /** A target that has gone again, as a toast does, has still been seen. */
  private async bringIntoView(target: Locator): Promise<Box | undefined> {
    const [element] = await target.elementHandles();
    try {
      await element?.evaluate(scroll, { smooth: true, onlyIfNeeded: true });
      const box = await element?.evaluate(boxOf);
      return box?.width ? box : undefined;
    } catch {
      return undefined;
    }
  }

  /** The title stays up until there is a page to show. */
  private async showTitle(text: string, detail = ''): Promise<void> {
    const { secrets } = this.playback;
    const title = { text: secrets.mask(text), detail: secrets.mask(detail) };
    this.capture.overlay.showTitle(title, this.capture.running ? this.motionMs / 2 : 0);
    await this.capture.start();
    await this.hold(this.motionMs + this.readingMs(text + detail));
  }

  private async showPage(): Promise<void> {
    const { overlay } = this.capture;
    await this.capture.start();
    if (!overlay.showsTitle) return;
    overlay.hideTitle(this.motionMs / 2);
    await this.hold(this.motionMs / 2);
  }

  private readingMs(text: string): number {
    const needed = text.length * READING_MS_PER_CHARACTER;
    return Math.max(this.dwellMs, Math.min(4 * this.dwellMs, needed));
  }

  private hold(ms: number): Promise<void> {
    return this.capture.hold(ms, this.interrupted);
  }
}
