import { type Browser, chromium, devices, type Page } from 'playwright-core';
import { Failure } from '../failure.js';
import type { Scenario } from '../format/scenario.js';
import { installMask, installReady } from '../page-scripts.js';
import type { Secrets } from './secrets.js';

/** These flags keep the browser from calling anybody but the app. */
const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-sync',
  '--no-pings',
];

export async function launchBrowser(executablePath: string): Promise<Browser> {
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  return chromium.launch({ executablePath, args: QUIET, ...signals }).catch((error: Error) => {
    const cause = /\[err\] (.*)/.exec(error.message)?.[1] ?? error.message.split('\n')[0];
    throw new Failure('broken', `Chromium did not start (${cause}); check ${executablePath}.`);
  });
}

export async function openPage(browser: Browser, scenario: Scenario, secrets: Secrets) {
  const phone = { userAgent: devices['Pixel 7'].userAgent, isMobile: true, hasTouch: true };
  const context = await browser.newContext({
    viewport: scenario.viewport,
    acceptDownloads: false,
    // Copy buttons need these. A headless browser does not share the machine's clipboard.
    permissions: ['clipboard-read', 'clipboard-write'],
    ...(scenario.device === 'phone' && phone),
  });
  await context.addInitScript(installMask, secrets.pattern);
  await context.addInitScript(installReady);
  const page: Page = await context.newPage();
  // Playwright would dismiss a "Really delete?" dialog, and no step can answer it.
  page.on('dialog', (dialog) => void dialog.accept().catch(() => undefined));
  return page;
}

/**
 * Blocks any tab from leaving the origins, and aborts the returned signal with where it tried to go.
 * Playwright's routes would miss redirects.
 */
export async function guardOrigins(browser: Browser, origins: string[]): Promise<AbortSignal> {
  const leftOrigins = new AbortController();
  const session = await browser.newBrowserCDPSession();
  const isTab = (targetId: string) =>
    session.send('Target.getTargetInfo', { targetId }).then(
      ({ targetInfo }) => targetInfo.type === 'page',
      () => false,
    );
  const filter = async (requestId: string, url: string, frameId: string) => {
    const { origin } = new URL(url);
    if (origins.includes(origin) || !(await isTab(frameId))) {
      return session.send('Fetch.continueRequest', { requestId });
    }
    leftOrigins.abort(origin);
    return session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  };
  session.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
    // The request may be gone by now, with its page.
    filter(requestId, request.url, frameId).catch(() => undefined);
  });
  await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
  return leftOrigins.signal;
}
