import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { until } from '#testing';
import { button, openDialog, see, useWebApp } from './web-app.js';

const app = useWebApp();
const posts = [];
let status = 200;
const receiver = createServer((request, response) => {
  void text(request).then((body) => {
    posts.push([body, request.headers]);
    response.writeHead(status).end(status === 200 ? '' : 'The queue is full');
  });
});
beforeAll(() => once(receiver.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => receiver.close().closeAllConnections());

test('a webhook is added, tested, fails and is retried, and gets what the CLI prints', async () => {
  const { cli, raw } = app.installation;
  const page = await app.openProject('W');
  await page.goto('/projects/W/settings/webhooks');
  await see(page, 'No webhooks yet');
  await button(page, 'New webhook').click();
  await page.getByLabel('URL').fill('receiver');
  await page.getByLabel('Every type of event').uncheck();
  await page.getByLabel('card.created').check();
  await button(page, 'Create').click();
  await see(page, 'no address for a webhook');
  await page.getByLabel('URL').fill(`http://127.0.0.1:${receiver.address().port}/hook`);
  await button(page, 'Create').click();
  const verifier = new Webhook(await page.getByLabel('Signing secret').inputValue());
  await button(page, 'Send a test').click();
  await see(page, 'webhook.test');

  status = 503;
  const { key } = await cli('card', 'add', 'W', 'Tell the others');
  await see(page, 'The answer was 503.');
  await see(page, 'The queue is full');
  const [{ id, problem }] = await cli('webhook', 'list', 'W');
  expect(problem).toBe('The answer was 503.');
  // If the receiver recovered any sooner, the server's own retry could take the button away.
  await page.route('**/RetryWebhook', (route) => ((status = 200), route.continue()));
  await button(page, 'Retry now').click();
  await page.getByText('The answer was 503.').waitFor({ state: 'detached' });
  const { data } = verifier.verify(...posts.at(-1));
  expect(data).toMatchObject({ type: 'card.created', card: key, title: 'Tell the others' });
  expect(JSON.parse((await raw(['events', 'W', '--json'])).stdout)).toEqual(data);

  const following = raw(['events', 'W', '--follow', '--after', data.cursor]);
  let printed = '';
  following.stdout.on('data', (chunk) => (printed += chunk));
  for (const comment of ['First', 'Second']) {
    await cli('card', 'comment', key, comment);
    await until(() => printed.includes(comment));
  }
  following.kill();
  await following;
  expect(printed.trim().split('\n')).toHaveLength(2);

  expect(await cli('webhook', 'edit', 'W', id, '--all-types')).toMatchObject({ types: [] });
  await cli('webhook', 'remove', 'W', id);
  await see(page, 'No webhooks yet');
});

test('a double click skips one event, and an edit does not overwrite another', async () => {
  const { cli } = app.installation;
  const page = await app.openProject('X');
  const url = `http://127.0.0.1:${receiver.address().port}/hook`;
  const { webhook } = await cli('webhook', 'add', 'X', url, '--type', 'card.created');
  status = 503;
  for (const title of ['One', 'Two', 'Three']) await cli('card', 'add', 'X', title);
  await page.goto('/projects/X/settings/webhooks');
  await see(page, 'card.created X-1:');
  await button(page, 'Skip this event').dblclick();
  await button(page.getByRole('dialog', { name: 'Skip card.created X-1?' }), 'Skip').dblclick();
  await see(page, 'card.created X-2:');

  await openDialog(button(page, 'Edit'));
  await page.getByLabel('card.moved').check();
  await cli('webhook', 'edit', 'X', webhook.id, '--type', 'card.parked');
  await see(page, 'Someone else changed this meanwhile');
  await button(page, 'Keep theirs').click();
  expect(await page.getByLabel('card.parked').isChecked()).toBe(true);
  const deliveries = await cli('webhook', 'deliveries', 'X', webhook.id);
  expect(deliveries.map(({ card }) => card)).not.toContain('X-3');
});
