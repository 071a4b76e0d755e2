import slugify from '@sindresorhus/slugify';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errors, type Locator, type Page } from 'playwright-core';
import type { Scenario } from '../format/scenario.js';
import type { Step, Target } from '../format/steps.js';
import { isReady, maskField, scroll, takesKeys } from '../page-scripts.js';
import type { Secrets } from './secrets.js';

const TIMEOUT_MS = 10_000;
const QUOTED_LENGTH = 200;

const timeoutOf = (step: Step) => step.timeoutMs ?? TIMEOUT_MS;
const waited = (step: Step) => `${timeoutOf(step) / 1000} s`;
const squeeze = (text: string) => text.replace(/\s+/g, ' ').trim();

/** Performs the steps on the page. The `Player` decides what a viewer sees of that. */
export class Actions {
  readonly screenshots: string[] = [];

  constructor(
    private readonly page: Page,
    private readonly scenario: Scenario,
    private readonly secrets: Secrets,
    private readonly out: string,
  ) {}

  /** Waits for the step's target, if it has one that is to be seen. */
  async find(step: Step): Promise<Locator | undefined> {
    this.page.setDefaultTimeout(timeoutOf(step));
    if (!('target' in step) || !step.target) return undefined;
    const within = step.action === 'scroll' && step.within;
    const target = locate(within ? locate(this.page, within) : this.page, step.target);
    const state = step.action === 'waitFor' ? step.state : 'visible';
    await target.waitFor({ state }).catch((error: unknown) => {
      if (!(error instanceof errors.TimeoutError) || !step.target) throw error;
      const fault = state === 'hidden' ? 'was still visible after' : 'did not appear within';
      throw new Error(`${describe(step.target)} ${fault} ${waited(step)}`);
    });
    return state === 'visible' ? target : undefined;
  }

  async perform(step: Step, found: Locator | undefined, signal: AbortSignal): Promise<unknown> {
    const { page } = this;
    const target = found ?? page.locator(':root');
    switch (step.action) {
      case 'navigate':
        return page.goto(step.url ?? new URL(step.path ?? '/', this.scenario.baseUrl).href);
      case 'click':
        return target.click();
      case 'hover':
        return target.hover();
      case 'fill':
        return this.fill(step, target);
      case 'select':
        return target.selectOption(step.option);
      case 'press':
        return found ? found.press(step.key) : page.keyboard.press(step.key);
      case 'scroll': {
        const element = step.to && step.within ? locate(page, step.within) : target;
        return element.evaluate(scroll, { to: step.to, smooth: step.record !== false });
      }
      case 'assertText':
        return this.assertText(step, target, signal);
      case 'screenshot':
        return this.screenshot(step.name);
      case 'wait':
        return sleep(step.ms, undefined, { signal });
      case 'waitForReady': {
        // A navigation during the evaluation makes it throw.
        const ready = () => page.evaluate(isReady, step.name).catch(() => false);
        if (await eventually(ready, step, signal)) return undefined;
        throw new Error(
          `the page did not call window.demoflow.ready("${step.name}") within ${waited(step)}`,
        );
      }
      case 'assertVisible':
      case 'waitFor':
      case 'marker':
        return undefined;
    }
  }

  /** Words an error anew, since Playwright's messages may quote a part of a secret, which escapes masking. */
  explain(step: Step, error: Error): string {
    const subject = 'target' in step && step.target ? describe(step.target) : 'the page';
    const [, count] =
      /strict mode violation.* resolved to (\d+) elements/.exec(error.message) ?? [];
    if (count) return `${subject} matches ${count} elements; make the target more exact.`;
    if (!(error instanceof errors.TimeoutError)) {
      return `${error.message.split('\n')[0]?.replace(/^\w+\.\w+: (Error: )?|\.$/g, '')}.`;
    }
    if (step.action === 'navigate') return `the page did not load within ${waited(step)}.`;
    const [why = 'did not respond'] =
      /(is not (?:enabled|editable|visible|stable))(?![^]*\1)/.exec(error.message) ?? [];
    const covered = error.message.includes('intercepts pointer events');
    const noOption =
      step.action === 'select' && error.message.includes('did not find some options');
    const fault = noOption ? `has no option "${step.option}"` : covered ? 'is covered' : why;
    return `${subject} ${fault}, so ${step.action} gave up after ${waited(step)}.`;
  }

  private async fill(step: Step & { action: 'fill' }, field: Locator): Promise<void> {
    const value = step.valueFrom ? this.secrets.read(step.valueFrom.env) : (step.value ?? '');
    const delay = step.typingDelayMs ?? this.scenario.pacing.typingDelayMs;
    // A secret goes in at once: a page that echoes it key by key would show all but its last letter.
    const secret = this.secrets.mask(value) !== value;
    if (secret) await field.evaluate(maskField);
    const atOnce = secret || step.record === false || delay === 0 || value.includes('\n');
    if (atOnce || !(await field.evaluate(takesKeys))) return field.fill(value);
    await field.clear();
    await field.pressSequentially(value, { delay, timeout: 0 });
  }

  private async assertText(
    step: Step & { action: 'assertText' },
    target: Locator,
    signal: AbortSignal,
  ): Promise<void> {
    const wanted = squeeze(step.text);
    const fits = (text: string) =>
      step.match === 'exact' ? text === wanted : text.includes(wanted);
    let shown = '';
    const matches = async () => {
      const written = squeeze((await target.textContent()) ?? '');
      shown = squeeze(await target.innerText().catch(() => written));
      return fits(written) || fits(shown);
    };
    if (await eventually(matches, step, signal)) return;
    const marked = await target
      .locator('xpath=(ancestor::*|descendant-or-self::*)[@data-demoflow-mask]')
      .count();
    const quoted = marked ? '[masked]' : this.secrets.mask(shown).slice(0, QUOTED_LENGTH);
    const verb = step.match === 'exact' ? 'read' : 'contain';
    throw new Error(`${describe(step.target)} should ${verb} "${wanted}", but reads "${quoted}"`);
  }

  private async screenshot(name: string): Promise<void> {
    const slug = slugify(this.secrets.mask(name)).slice(0, 80);
    const number = String(this.screenshots.length + 1).padStart(2, '0');
    const file = `${number}-${slug || 'screenshot'}.png`;
    await this.page.screenshot({ path: join(this.out, file), caret: 'initial' });
    this.screenshots.push(file);
  }
}

async function eventually(holds: () => Promise<boolean>, step: Step, signal: AbortSignal) {
  const deadline = Date.now() + timeoutOf(step);
  while (!(await holds())) {
    if (Date.now() > deadline) return false;
    await sleep(100, undefined, { signal });
  }
  return true;
}

function locate(within: Page | Locator, target: Target): Locator {
  const { role, name, label, text, placeholder, testId, css = '', exact } = target;
  if (role) return within.getByRole(role as Parameters<Page['getByRole']>[0], { name, exact });
  if (label) return within.getByLabel(label, { exact });
  if (text) return within.getByText(text, { exact });
  if (placeholder) return within.getByPlaceholder(placeholder, { exact });
  return testId ? within.getByTestId(testId) : within.locator(css);
}

/** Describes a target, such as `the button "Save"`. */
function describe({ role, name, label, text, placeholder, testId, css }: Target): string {
  if (role) return name ? `the ${role} "${name}"` : `the ${role}`;
  if (label) return `the field "${label}"`;
  if (text) return `the text "${text}"`;
  if (placeholder) return `the field with the placeholder "${placeholder}"`;
  return testId ? `the element with the test id "${testId}"` : `the element "${css}"`;
}
