import { until } from '#testing';
import { button, column, face, see, useWebApp } from './web-app.js';

const app = useWebApp({ args: ['--disposable'] });
const cli = (...args) => app.installation.cli(...args);

test('unknown cost is not zero, and a budget parks a card until an owner lifts it', async () => {
  const page = await app.openProject('S', '--agent-command', 'true');
  await cli('card', 'run', (await cli('card', 'add', 'S', 'Greet')).key);
  await face(column(page, 'Finished'), 'S-1').waitFor();
  const { stdout } = await app.installation.raw(['project', 'spending', 'S']);
  expect(stdout).toMatch(/In all +1 round, tokens unknown, cost unknown/);

  await cli('project', 'set', 'S', '--card-usd', '2.50', '--card-tokens', '9');
  const changes = ['--project-usd', '0', '--card-tokens', 'none', '--budget-period', 'day'];
  const { budgets } = await cli('project', 'set', 'S', ...changes);
  expect(budgets).toEqual({ cardUsd: 2.5, projectUsd: 0, period: 'day' });
  await app.installation.raw(['card', 'run', (await cli('card', 'add', 'S', 'Wave')).key]);
  await see(face(page, 'S-2'), 'Parked: budget used up');

  await page.goto('/projects/S/settings/spending');
  await see(page.getByRole('region', { name: 'In all' }), 'Cost unknown');
  await page.getByLabel('Dollars a day').fill('0.75');
  await button(page, 'Save').click();
  await see(page, 'Saved.');
  expect((await cli('project', 'show', 'S')).budgets).toEqual({ ...budgets, projectUsd: 0.75 });
  await until(async () => (await app.installation.card('S-2')).column === 'finished');
}, 120_000);
