import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { createRepository, type Installation, startInstallation } from '#testing';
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

export const openTab = (page, name) =>
  page.getByRole('navigation', { name: 'Card' }).getByRole('link', { name }).click();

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
  await page.locator('[data-target]').waitFor();
  await page.mouse.up();
}

/** In both themes. */
export async function expectAccessible(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))).toEqual([]);
  }
}

/** Headless Chromium shows every tab, so a test has to tell the page that it is hidden. */
export const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);
