import { chromium, type BrowserContextOptions, type Page } from 'playwright-core';
import { ensureProgram } from '#embedded';
import type { Installation } from './installation.js';

export type TestBrowser = Awaited<ReturnType<typeof launchBrowser>>;

/** Chromium, pointed at one installation. */
export async function launchBrowser(installation: Installation) {
  const { path } = await ensureProgram('chromium');
  const browser = await chromium.launch({ executablePath: path });
  const faults: string[] = [];

  /** A page of a browser that nobody has used yet. */
  async function visitor(options: BrowserContextOptions = {}) {
    const context = await browser.newContext({
      baseURL: installation.url,
      viewport: { width: 1440, height: 900 },
      ...options,
    });
    context.on('weberror', (thrown) => faults.push(String(thrown.error())));
    context.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) faults.push(message.text());
    });
    await context.route(
      (url) => url.origin !== new URL(installation.url).origin,
      (route) => (faults.push(`Asked for ${route.request().url()}`), route.abort()),
    );
    return context.newPage();
  }

  return {
    visitor,

    /** A page on which the installation's admin has signed in. */
    async signedIn(options?: BrowserContextOptions) {
      const page = await visitor(options);
      await page.goto((await installation.cli('login-link')).url);
      await page.getByRole('button', { name: /^Account/ }).waitFor();
      return page;
    },

    /** Closes every page. Returns what they threw, had blocked or asked of other hosts. */
    async closePages() {
      await Promise.all(browser.contexts().map((context) => context.close()));
      return faults.splice(0);
    },

    close: () => browser.close(),
  };
}

/** Calls a method, such as `board.v1.CardService/GetCard`, with the login that a page holds. */
export async function callAs(page: Page, method: string, request: object) {
  const token = await page.evaluate('localStorage.getItem("yardmaster.token")');
  const response = await page.request.post(`/yardmaster.${method}`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
    data: request,
  });
  if (!response.ok()) throw new Error(await response.text());
  return response.json();
}
