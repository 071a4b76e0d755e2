import { execa } from 'execa';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { demo, record, scenario } from './fixtures.js';

const SECRETS = { TOKEN: 'walrus@tangerine', SHOP_KEY: 'porcupine' };
const HIDDEN = /walru|tanger|porcup|marmal/i;

/** Plain OCR misses light text on a dark ground. The second pass makes it black on a white page. */
const PASSES = {
  plain: 'null',
  thresholded:
    "scale=1.5*iw:-1,format=gray,lut=y='if(gt(val,170),0,255)',floodfill=x=0:y=0:s0=0:d0=255",
};

/** The text in every distinct frame of the files, for each pass. */
async function read(out, files) {
  const texts = {};
  for (const [pass, filter] of Object.entries(PASSES)) {
    for (const file of files) {
      const frames = join(out, `${pass}-${file}-%03d.png`);
      await execa`ffmpeg -v error -i ${join(out, file)} -vf ${`mpdecimate,${filter}`} -vsync vfr ${frames}`;
    }
    const images = readdirSync(out).filter((name) => name.startsWith(`${pass}-`));
    writeFileSync(join(out, pass), images.map((name) => join(out, name)).join('\n'));
    const tesseract = execa({ env: { OMP_THREAD_LIMIT: '1' } });
    texts[pass] = (await tesseract`tesseract ${join(out, pass)} - --psm 11`).stdout;
  }
  return texts;
}

test('a secret that is typed and echoed is in no frame, screenshot, caption or log', async () => {
  const token = { label: 'Token' };
  const steps = [
    // The control goes the same way as the secret, and must be read.
    { action: 'fill', target: token, value: 'buttercup', typingDelayMs: 0, hold: 400 },
    {
      action: 'fill',
      target: token,
      valueFrom: { env: 'TOKEN' },
      caption: `Signing in as ${SECRETS.TOKEN}`,
      hold: 400,
    },
    { action: 'screenshot', name: 'account' },
    { action: 'assertText', target: { css: '#said' }, text: 'Goodbye', timeoutMs: 1000 },
  ];
  const root = demo(scenario(steps, { setup: [{ action: 'navigate', path: '/account' }] }));
  const result = await record(root, { env: SECRETS, secretNames: ['SHOP_KEY'] });
  expect(result.cause).toContain('should contain "Goodbye", but reads "Hello [masked]"');
  expect(result.appLog).toContain('/log?text=[masked]');
  expect(readFileSync(join(result.out, 'result.json')) + result.stdout).not.toMatch(HIDDEN);

  const { video, poster, screenshots, failureScreenshot } = result;
  const { plain, thresholded } = await read(result.out, [
    video,
    poster,
    ...screenshots,
    failureScreenshot,
  ]);
  expect(plain).toContain('Lighthouse');
  expect(plain).toContain('Hello buttercup');
  expect(thresholded).toContain('Signing in as');
  expect(plain + thresholded).not.toMatch(HIDDEN);
});

test("the browser's complaint about a field does not quote a secret", async () => {
  const steps = [{ value: 'buttercup' }, { valueFrom: { env: 'SHOP_KEY' } }].flatMap((typed) => [
    { action: 'fill', target: { label: 'Email' }, typingDelayMs: 0, hold: 400, ...typed },
    { action: 'click', target: { role: 'button' }, hold: 500 },
    { action: 'screenshot', name: 'complaint' },
  ]);
  const setup = [{ action: 'navigate', path: '/invite' }];
  const root = demo(scenario(steps, { setup, viewport: { width: 640, height: 200 } }));
  const { out, video, screenshots } = await record(root, { env: SECRETS });
  const texts = Object.values(await read(out, [video, ...screenshots])).join();
  expect(texts).toMatch(/buttercup.* is missing/);
  expect(texts).not.toMatch(HIDDEN);
});
