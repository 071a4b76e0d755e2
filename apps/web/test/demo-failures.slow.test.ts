import { callAs } from '#testing/browser';
import { button, see, useWebApp } from './web-app.js';

const app = useWebApp();

const RECORDING = { timeout: 150_000 };

test('an owner turns demos on, and each head keeps its sentence, screenshot and log', async () => {
  const { cli } = app.installation;
  const server = `console.log('The app is <b>up</b>');
    require('http').createServer((_, page) => page.end('Nothing here')).listen(process.env.PORT)`;
  const config = {
    baseUrl: 'http://127.0.0.1:${PORT}',
    devCommand: { command: 'node', args: ['-e', server], readyUrl: '${BASE_URL}' },
    render: { width: 480, height: 270, fps: 5 },
  };
  const steps = [
    { action: 'navigate', path: '/', hold: 0 },
    { action: 'click', target: { text: 'Missing' }, timeoutMs: 200 },
  ];
  const scenario = { schemaVersion: 1, name: 'Show', viewport: { width: 480, height: 270 }, steps };
  const agent = `if [ ! -e page.html ]; then echo > page.html; exit; fi
mkdir -p demoflow/cards
cat > demoflow.config.json <<'END'
${JSON.stringify(config)}
END
echo '${JSON.stringify(scenario)}' > demoflow/cards/F-1-show.demo.json`;
  const page = await app.openProject('F', '--agent-command', agent);
  await page.goto('/projects/F/settings/demos');
  await page.getByRole('switch', { name: 'Record demo videos' }).check();
  await page.getByLabel('UI paths').fill('*.html\n\n**/*.{css,tsx}');
  await button(page, 'Save').click();
  await see(page, 'Saved.');
  await button(page, 'New secret').click();
  await page.getByLabel('Name').fill('DEMO_PASSWORD');
  await page.getByLabel('Value').fill('made-up-password');
  await button(page.getByRole('dialog'), 'Save').click();
  await page.getByRole('list', { name: 'Demo env' }).getByText('DEMO_PASSWORD').waitFor();
  expect(await cli('demo', 'settings', 'F')).toEqual({
    enabled: true,
    uiPaths: ['*.html', '**/*.{css,tsx}'],
    version: 1,
  });

  await callAs(page, 'board.v1.CardService/CreateCard', { project: 'F', title: 'Show it' });
  await page.goto('/projects/F/cards/F-1/demo');
  await button(page, 'Run F-1').click();
  await page.getByRole('button', { name: /Skipped$/ }).waitFor();
  await see(page.getByRole('article'), 'demoflow.config.json');

  await cli('card', 'feedback', 'F-1', 'Add a scenario');
  await page.getByRole('button', { name: /Failed$/ }).waitFor(RECORDING);
  const latest = page.getByRole('article').first();
  await see(latest.getByRole('status'), 'F-1-show.demo.json');
  await see(latest.getByRole('log'), 'The app is <b>up</b>');
  await latest.getByAltText('The page at the failed step').evaluate((image) => image.decode());
  const earlier = page.getByRole('region', { name: 'Earlier heads' });
  await earlier.getByRole('button', { name: /Skipped$/ }).click();
  await see(earlier, 'demoflow.config.json');
}, 240_000);
