import { chromium, type Page } from 'playwright-core';
import { ensureProgram } from '#embedded';
import type { Environment } from './environment.js';

declare global {
  /** In the page, `watchFor` sets this. */
  var painted: Promise<number>;
}

/** Runs `use` with a page of Chromium on which the admin has signed in. */
export async function withPage<T>(bench: Environment, use: (page: Page) => Promise<T>) {
  const { path: executablePath } = await ensureProgram('chromium');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  try {
    const { url } = await bench.cli<{ url: string }>('login-link');
    const viewport = { width: 1440, height: 900 };
    const page = await browser.newPage({ viewport, baseURL: new URL(url).origin });
    await page.goto(url);
    await page.getByRole('button', { name: /^Account/ }).waitFor();
    return await use(page);
  } finally {
    await browser.close();
  }
}

/**
 * Runs in the page. Sets `painted` to a promise of the time, since the epoch, just after the first
 * frame that has an element for the selector.
 */
export function watchFor(selector: string) {
  globalThis.painted = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      const now = () => resolve(performance.timeOrigin + performance.now());
      requestAnimationFrame(() => setTimeout(now));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}
