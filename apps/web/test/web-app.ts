import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { createRepository, eventually, type Installation, startInstallation } from '#testing';
import { launchBrowser, type TestBrowser } from '#testing/browser';

/** One installation and one Chromium for a file's tests, none of which may make a page throw. */
export function useWebApp(options?: Parameters<typeof startInstallation>[0]) {
  const app = {
    installation: undefined as unknown as Installation,
    browser: undefined as unknown as TestBrowser,

    /** Creates a project on a new repository, and opens its board. */
    async openProject(key: string, ...flags: string[]) {
      const { folder } = await createRepository(join(app.installation.folder, key));
      await app.installation.cli('project', 'create', key, '--repo', folder, ...flags);
      const page = await app.browser.signedIn();
      // The first steps arrive late and change their height, which moves the board under the mouse.
      await page.evaluate(`localStorage.setItem('yardmaster.first-steps-over.${key}', 'true')`);
      await page.goto(`/projects/${key}`);
      await page.getByRole('button', { name: 'New card', exact: true }).waitFor();
      return page;
    },
  };
  beforeAll(async () => {
    app.installation = await startInstallation(options);
    app.browser = await launchBrowser(app.installation);
  }, 120_000);
  afterEach(async () => expect((await app.browser?.closePages()) ?? []).toEqual([]));
  afterAll(async () => {
    await app.browser?.close();
    await app.installation?.close();
  });
  return app;
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const column = (page, name) => page.getByRole('region', { name, exact: true });
export const face = (scope, key) => scope.getByRole('article', { name: key, exact: true });
export const see = (scope, text) => scope.getByText(text).first().waitFor();

export const keysIn = (page, name) =>
  column(page, name)
    .getByRole('article')
    .evaluateAll((faces) => faces.map((element) => element.ariaLabel));

export const expectKeys = (page, name, keys) =>
  eventually(async () => expect(await keysIn(page, name)).toEqual(keys));

export const openTab = (page, name) =>
  page.getByRole('navigation', { name: 'Card' }).getByRole('link', { name }).click();

export const hasFocus = (locator) => locator.and(locator.page().locator(':focus-within')).waitFor();

/** A dialog takes the focus a moment after it opens, also from a field that is being filled. */
export async function openDialog(opener) {
  await opener.click();
  await hasFocus(opener.page().getByRole('dialog'));
}

export async function pick(page, label, option) {
  await page.getByRole('combobox', { name: label, exact: true }).click();
  await page.getByRole('option', { name: option }).click();
}

/** Drags a card with the mouse to just inside the top of a card, or into a column. */
export async function drag(page, key, target) {
  await face(page, key).hover({ position: { x: 80, y: 12 } });
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + width / 2, height > 400 ? y + height - 150 : y + 8, { steps: 8 });
  await target.and(page.locator('[data-target], [data-drop-before] > *')).waitFor();
  await page.mouse.up();
  await page.waitForFunction(hearsClicks);
}

/** Runs in the page, which swallows clicks for a moment after a drop. */
function hearsClicks() {
  let heard = false;
  document.head.addEventListener('click', () => (heard = true), { once: true });
  document.head.click();
  return heard;
}

/** Begins a drag by keyboard. The arrows are heard from a timer on, so a later timer is awaited. */
export async function lift(handle) {
  await handle.press('Space');
  await handle.page().evaluate('new Promise((resolve) => setTimeout(resolve))');
}

/** Runs in the page. Halfway through a transition, text has neither theme's contrast. */
function finishTransitions() {
  for (const animation of document.getAnimations()) {
    if (animation instanceof CSSTransition) animation.finish();
  }
}

/** Axe has no serious finding in either theme. */
export async function expectAccessible(page, within = 'html') {
  const findings = [];
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    await page.evaluate(finishTransitions);
    // A report's frame runs no script, so axe cannot look into it.
    const axe = new AxeBuilder({ page })
      .include(within)
      .setLegacyMode()
      .options({ iframes: false, resultTypes: ['violations'] });
    // The themes differ in nothing but colour.
    if (colorScheme === 'dark') axe.withTags('cat.color').disableRules('color-contrast-enhanced');
    for (const { id, impact, nodes } of (await axe.analyze()).violations) {
      if (impact !== 'serious' && impact !== 'critical') continue;
      findings.push(
        `${colorScheme}, ${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`,
      );
    }
  }
  expect(findings).toEqual([]);
}

/** Headless Chromium shows every tab, so a test has to tell the page that it is hidden. */
export const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);
