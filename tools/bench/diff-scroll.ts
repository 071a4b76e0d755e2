import { withPage } from './browser.js';
import { type Environment, until } from './environment.js';
import { median, percentile, type Result } from './measurement.js';

const LINES = 5000;
const FRAMES = 400;
const PIXELS_A_FRAME = 200;

export async function diffScroll(bench: Environment): Promise<Result> {
  await bench.up();
  const agent = `seq ${LINES} | sed 's/.*/export const value& = compute("line &", &);/' > big.ts`;
  await bench.createProject(agent);
  await bench.cli('card', 'add', 'B', 'Write a lot', '--column', 'in_progress');
  await until(
    async () => (await bench.cli<{ column: string }>('card', 'show', 'B-1')).column === 'finished',
  );

  return withPage(bench, async (page) => {
    await page.goto('/projects/B/cards/B-1/diff');
    await page.getByText('value1', { exact: false }).first().waitFor();

    const changes = page.getByRole('group', { name: 'Changes' });
    const still = await changes.evaluate(frameTimes, { frames: FRAMES / 4, pixels: 0 });
    const scrolling = await changes.evaluate(frameTimes, {
      frames: FRAMES,
      pixels: PIXELS_A_FRAME,
    });
    return {
      unit: 'ms',
      value: median(scrolling),
      of: `a frame while a diff of ${LINES} lines scrolls ${PIXELS_A_FRAME} pixels a frame, median`,
      baseline: median(still),
      against: 'a frame while it stands still',
      p95: percentile(scrolling, 95),
    };
  });
}

/** Runs in the page. */
async function frameTimes(
  element: Element,
  { frames, pixels }: { frames: number; pixels: number },
) {
  const nextFrame = () => new Promise<number>(requestAnimationFrame);
  const times = [];
  for (let last = await nextFrame(); times.length < frames;) {
    element.scrollTop += pixels;
    const now = await nextFrame();
    times.push(now - last);
    last = now;
  }
  if (element.scrollTop < frames * pixels) throw new Error('The diff did not scroll all the way.');
  return times;
}
