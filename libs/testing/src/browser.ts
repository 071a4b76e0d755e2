import { chromium, type BrowserContextOptions, type Page } from 'playwright-core';
import { ensureProgram } from '#embedded';
import type { Installation } from './installation.js';

export type TestBrowser = Awaited<ReturnType<typeof launchBrowser>>;

const DISABLED_FEATURES = [
  // Each new context would spend a second of processor time on address bar popups and a spare process.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup'],
  ...[
    'InitialWebUI',
    'WebUIReloadButton',
    'PreloadTopChromeWebUI',
    'SpareRendererForSitePerProcess',
  ],
  // Chromium reads only the last --disable-features, so these repeat the list that Playwright passes.
  ...['AimEnabled', 'AvoidCorsURLLoaderRestartOnRedirect', 'AvoidUnnecessaryBeforeUnloadCheckSync'],
  ...['DestroyProfileOnBrowserClose', 'HttpsFirstBalancedModeAutoEnable', 'HttpsUpgrades'],
  ...['LensOverlay', 'MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints'],
  ...['PaintHolding', 'PreconnectToSearch', 'SuppressFullscreenFromUnfocusedView'],
  'ThirdPartyStoragePartitioning',
];

/** Starts Chromium for the pages of one installation. */
export async function launchBrowser(installation: Installation) {
  const { path } = await ensureProgram('chromium');
  const args = [`--disable-features=${DISABLED_FEATURES.join()}`];
  const browser = await chromium.launch({ executablePath: path, args });
  const problems: string[] = [];

  /** Opens a page with no cookies and no stored login. */
  async function visitor(options: BrowserContextOptions = {}) {
    const context = await browser.newContext({
      baseURL: installation.url,
      viewport: { width: 1440, height: 900 },
      ...options,
    });
    context.on('weberror', (thrown) => problems.push(String(thrown.error())));
    context.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) problems.push(message.text());
    });
    await context.route(
      (url) => url.origin !== new URL(installation.url).origin,
      (route) => (problems.push(`Asked for ${route.request().url()}`), route.abort()),
    );
    return context.newPage();
  }

  return {
    visitor,

    /** Opens a page on which the installation's admin has signed in. */
    async signedIn(options?: BrowserContextOptions) {
      const page = await visitor(options);
      await page.goto(await installation.loginLink());
      await page.getByRole('button', { name: /^Account/ }).waitFor();
      return page;
    },

    /** Closes every page. Returns their uncaught errors, CSP violations and requests to other hosts. */
    async closePages() {
      await Promise.all(browser.contexts().map((context) => context.close()));
      return problems.splice(0);
    },

    close: () => browser.close(),
  };
}

/** Calls a method, such as `board.v1.CardService/GetCard`, with the login that a page holds. */
export async function callAs(page: Page, method: string, request: object) {
  const token = await page.evaluate<string | null>('localStorage.getItem("yardmaster.token")');
  const response = await page.request.post(`/yardmaster.${method}`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
    data: request,
  });
  if (!response.ok()) throw new Error(await response.text());
  return (await response.json()) as unknown;
}
