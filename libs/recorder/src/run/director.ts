import type { Locator, Page } from 'playwright-core';
import { Failure } from '../failure.js';
import type { Camera } from '../film/camera.js';
import type { Box } from '../film/stage.js';
import type { Render } from '../format/config.js';
import type { Scenario } from '../format/scenario.js';
import type { PlacedStep } from '../format/unfold.js';
import { boxOf, scroll } from '../page-scripts.js';
import type { Actions } from './actions.js';
import type { Secrets } from './secrets.js';

const MOTION_MS = 500;
const READING_MS_PER_CHARACTER = 50;
const CLICKED = ['click', 'fill', 'select'];
/** These show nothing new, so there is nothing to dwell on. */
const UNSEEN = ['wait', 'screenshot', 'marker'];

export interface Script {
  scenario: Scenario;
  render: Render;
  secrets: Secrets;
  /** Aborted, with the origin, when the page tries to leave the allowed ones. */
  strayed: AbortSignal;
  stopped: AbortSignal;
}

/** Plays the steps at a pace that a person can follow. */
export class Director {
  private readonly dwellMs: number;
  private readonly motionMs: number;
  private readonly interrupted: AbortSignal;

  constructor(
    private readonly page: Page,
    private readonly actions: Actions,
    private readonly camera: Camera,
    private readonly script: Script,
  ) {
    this.dwellMs = script.scenario.pacing.stepDwellMs;
    this.motionMs = Math.min(MOTION_MS, this.dwellMs);
    this.interrupted = AbortSignal.any([script.strayed, script.stopped]);
  }

  /** Returns the failure of the first step that fails. */
  async play(announce: (step: PlacedStep) => void): Promise<Failure | undefined> {
    const { scenario, render, strayed, stopped } = this.script;
    let intro = render.cards.intro;
    for (const step of scenario.steps) {
      announce(step);
      try {
        if (step.record === false) await this.camera.cut();
        else if (intro) {
          await this.showTitle(scenario.name, scenario.description);
          intro = false;
        }
        await this.playStep(step);
        if (step === scenario.steps.at(-1)) {
          if (step.record !== false) await this.uncover();
          await this.linger(render.endHoldMs);
        }
        strayed.throwIfAborted();
      } catch (error) {
        if (stopped.aborted || this.page.isClosed()) throw error;
        const cause = strayed.aborted
          ? `the page tried to go to ${String(strayed.reason)}, which is not allowed; add it to allowedOrigins if it should be.`
          : this.actions.explain(step, error as Error);
        return new Failure('failed', cause, step.place);
      }
    }
    if (render.cards.outro) await this.showTitle(scenario.name, 'Every step passed');
    return undefined;
  }

  /** Ends the video on the page as the step left it. */
  async showFailure({ place, message }: Failure): Promise<void> {
    const { stage } = this.camera;
    stage.hideTitle(0);
    stage.zoomOut(this.motionMs);
    const cause = message.slice(message.indexOf(': ') + 2);
    stage.say(this.script.secrets.mask(`Failed at ${place?.step}: ${cause}`));
    await this.camera.linger(2 * this.dwellMs, this.script.stopped);
  }

  private async playStep(step: PlacedStep): Promise<void> {
    const { camera, actions, motionMs } = this;
    const { stage } = camera;
    if (step.record === false) {
      await actions.perform(step, await actions.find(step), this.interrupted);
      return;
    }
    const scene = step.action === 'marker' && step.kind === 'scene';
    if (scene && this.script.render.cards.scenes) await this.showTitle(step.title);

    // A video or a scene opens on its own page, and not on the one before it.
    const opening = step.action === 'navigate' && (!camera.rolling || stage.covered);
    if (opening) await camera.cut();
    else if (!scene && this.page.url() !== 'about:blank') await this.uncover();
    const target = await actions.find(step);
    // These steps are about what they lead to, and the others about what they start from.
    const actsFirst = ['navigate', 'scroll', 'assertText', 'waitForReady'].includes(step.action);
    if (actsFirst) await actions.perform(step, target, this.interrupted);
    if (opening) await this.uncover();

    const box = target && (await this.bringIntoView(target));
    const written = step.caption ?? (step.action === 'marker' && !scene ? step.title : undefined);
    const caption = written && this.script.secrets.mask(written);
    const zoomed = box && step.zoom;
    const pointed = box && (CLICKED.includes(step.action) || step.action === 'hover');
    if (zoomed) stage.zoomTo(box, zoomed, motionMs);
    if (pointed) stage.pointAt(box, motionMs);
    stage.say(caption, box);
    if (caption) await this.uncover();
    if (zoomed || pointed) await this.linger(motionMs * 1.2);
    if (CLICKED.includes(step.action)) {
      stage.click();
      await this.linger(motionMs * 0.3);
    }
    if (!actsFirst) await actions.perform(step, target, this.interrupted);

    // What a click brings about may be anywhere on the page.
    if (step.action === 'click') stage.zoomOut(motionMs);
    const dwellMs = caption
      ? this.readingMs(caption)
      : UNSEEN.includes(step.action)
        ? 0
        : this.dwellMs;
    await this.linger(dwellMs + (step.hold ?? 0));
    stage.say(undefined);
    if (zoomed && step.action !== 'click') {
      stage.zoomOut(motionMs);
      await this.linger(motionMs);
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
    const { secrets } = this.script;
    const title = { text: secrets.mask(text), detail: secrets.mask(detail) };
    this.camera.stage.showTitle(title, this.camera.rolling ? this.motionMs / 2 : 0);
    await this.camera.roll();
    await this.linger(this.motionMs + this.readingMs(text + detail));
  }

  private async uncover(): Promise<void> {
    const { stage } = this.camera;
    await this.camera.roll();
    if (!stage.covered) return;
    stage.hideTitle(this.motionMs / 2);
    await this.linger(this.motionMs / 2);
  }

  private readingMs(text: string): number {
    const needed = text.length * READING_MS_PER_CHARACTER;
    return Math.max(this.dwellMs, Math.min(4 * this.dwellMs, needed));
  }

  private linger(ms: number): Promise<void> {
    return this.camera.linger(ms, this.interrupted);
  }
}
