// npm run screenshots: makes the pictures in docs/images, from a week that is really played.
import type { Page } from 'playwright-core';
import { packagePath } from '#installation';
import { withPage } from './bench/browser.js';
import { openEnvironment } from './bench/environment.js';
import { playWeeks } from './week/play.js';

interface Picture {
  path: string;
  /** The picture is taken once this text is on the page. */
  shows: string;
  width?: number;
  height: number;
  colorScheme?: 'light' | 'dark';
}

const PICTURES: Record<string, Picture> = {
  board: { path: '/projects/STN', shows: 'Trying the page', height: 650 },
  team: { path: '/projects/NET', shows: 'Trying the page', height: 630, colorScheme: 'dark' },
  card: {
    path: '/projects/STN/cards/STN-3/diff?beside=transcript&file=panels/countdown.js',
    shows: 'minutesToNextTrain',
    height: 730,
  },
  needs: { path: '/needs', shows: 'Keep it, struck through', width: 1100, height: 620 },
  workflow: { path: '/projects/NET/settings/workflow/graph', shows: 'Human UAT', height: 1200 },
};

const environment = await openEnvironment();
try {
  await playWeeks(environment, ['simple', 'team']);
  await withPage(environment, async (page) => {
    for (const project of ['STN', 'NET']) {
      await page.goto(`/projects/${project}`);
      await page.getByRole('button', { name: 'Hide these steps' }).click();
    }
    await page.mouse.move(0, 0);
    for (const [name, picture] of Object.entries(PICTURES)) await take(page, name, picture);
  });
} finally {
  await environment.close();
}

async function take(page: Page, name: string, picture: Picture) {
  const { path, shows, width = 1440, height, colorScheme = 'light' } = picture;
  await page.setViewportSize({ width, height });
  await page.emulateMedia({ colorScheme });
  await page.goto(path);
  await page.getByText(shows).first().waitFor();
  await page.getByRole('link', { name: /^Needs me: \d/ }).waitFor();
  const file = packagePath('docs/images', `${name}.png`);
  await page.screenshot({ path: file, animations: 'disabled' });
  console.log(`Wrote ${file}`);
}
