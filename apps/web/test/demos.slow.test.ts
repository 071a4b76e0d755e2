import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DemoServiceDefinition } from '#contracts/demo/v1/demo';
import { Connection } from '#rpc';
import { query } from '#testing';
import { callAs } from '#testing/browser';
import { button, openTab, see, useWebApp } from './web-app.js';

const app = useWebApp();

const RECORDING = { timeout: 150_000 };

test("the sample's first card ends with a video that plays and seeks, for members only", async () => {
  const { cli, folder, grpc } = app.installation;
  const page = await app.browser.signedIn();
  await button(page, 'Try the sample project').click();
  await page.getByRole('link', { name: 'Greet travellers by the time of day' }).click();
  await openTab(page, 'Demo');
  await see(page, 'No demo yet');
  await button(page, 'Run DEMO-1').click();

  await page.getByRole('button', { name: /(Recorded|Failed|Skipped)$/ }).waitFor(RECORDING);
  const { demos } = await callAs(page, 'demo.v1.DemoService/ListDemos', { card: 'DEMO-1' });
  expect(demos).toMatchObject([{ state: 'recorded', message: '' }]);
  const [{ id, commit, files }] = demos;
  const shown = page.getByRole('article', { name: `Demo of ${commit.slice(0, 7)}` });
  const video = shown.locator('video[src][poster]');
  const played = await video.evaluate(async (element: HTMLVideoElement) => {
    const next = (event) => new Promise((resolve) => element.addEventListener(event, resolve));
    await element.play();
    while (element.currentTime === 0) await next('timeupdate');
    element.pause();
    element.currentTime = element.duration / 2;
    await next('seeked');
    return { width: element.videoWidth, place: element.currentTime / element.duration };
  });
  expect(played).toEqual({ width: 1280, place: expect.closeTo(0.5) });
  await see(page, 'Merged and closed');

  await cli('card', 'demos', 'DEMO-1', '--save', 'demo.mp4');
  const saved = await readFile(join(folder, 'demo.mp4'));
  expect(saved.length).toBe(files.find(({ name }) => name === 'video').size);

  const other = await app.openProject('OTHER');
  async function readAs(project, card) {
    const { token } = await cli('key', 'create', `${project} ${card}`, '--project', project);
    const connection = new Connection(grpc, { peer: 'the gateway', token });
    const pieces = [];
    try {
      const client = connection.client(DemoServiceDefinition);
      for await (const { data } of client.readDemoFile({ card, demo: id, file: 'video' })) {
        pieces.push(data);
      }
    } finally {
      connection.close();
    }
    return Buffer.concat(pieces);
  }
  expect((await readAs('DEMO', 'DEMO-1')).equals(saved)).toBe(true);
  await expect(readAs('OTHER', 'DEMO-1')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(readAs('OTHER', 'OTHER-1')).rejects.toMatchObject({ code: 'NOT_FOUND' });

  // A player passes over a box of the type "free", so the padded file is still a video.
  const padding = Buffer.alloc(11 * 2 ** 20);
  padding.writeUInt32BE(padding.length);
  padding.write('free', 4);
  await query(
    app.installation.env.YARDMASTER_DATABASE_URL,
    `WITH added AS (INSERT INTO demo.chunks VALUES ($1, 'video', $2, $3))
     UPDATE demo.files SET size = $4, received = $4 WHERE demo = $1 AND name = 'video'`,
    [id, saved.length, padding, saved.length + padding.length],
  );
  await page.reload();
  const play = button(page, /^Play \(1\d MiB\)$/);
  await play.waitFor();
  expect(await shown.locator('video').getAttribute('src')).toBeNull();
  await play.click();
  await page.waitForFunction(() => document.querySelector('video').currentTime > 0);

  await other.goto('/fleet');
  await see(other, '0 of 2 recordings');
}, 240_000);
