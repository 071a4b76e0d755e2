import { chromium } from 'playwright-core';
import { ensureProgram } from '#embedded';

/** Runs `use` with a page of Chromium on which the rig's admin has signed in. */
export async function withPage(rig, use) {
  const { path: executablePath } = await ensureProgram('chromium');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  try {
    const { url } = await rig.cli('login-link');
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
export function watchFor(selector) {
  const { document, MutationObserver, requestAnimationFrame } = globalThis;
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
