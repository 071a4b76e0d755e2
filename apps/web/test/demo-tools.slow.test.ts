import { button, see, useWebApp } from './web-app.js';

const app = useWebApp({ env: { YARDMASTER_FFMPEG: '/no/such/ffmpeg' } });

test("without ffmpeg the sample's card merges, and says what its video needs", async () => {
  const page = await app.browser.signedIn();
  await button(page, 'Try the sample project').click();
  await see(page, 'In this sample');
  await page.goto('/projects/DEMO/cards/DEMO-1/demo');
  await button(page, 'Run DEMO-1').click();
  await see(page, 'Merged and closed');
  await see(page.getByRole('article'), 'Recording needs ffmpeg');

  await page.goto('/fleet');
  await page.getByText('Cannot record demo videos').click();
  await see(page.getByRole('group'), 'Recording needs ffmpeg');
  const { findings } = JSON.parse((await app.installation.raw(['--json', 'doctor'])).stdout);
  expect(findings.find(({ name }) => name === 'recording')).toMatchObject({ state: 'note' });
}, 120_000);
