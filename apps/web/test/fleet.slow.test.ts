import { join } from 'node:path';
import { button, openDialog, see, useWebApp } from './web-app.js';

const app = useWebApp({ args: ['--no-runner'] });

test('a runner is added by the command on the page, drained, put to work and revoked', async () => {
  const { installation } = app;
  const env = { YARDMASTER_HOME: join(installation.folder, 'mill') };
  const page = await app.openProject('F', '--agent-command', 'sleep 600');
  await page.getByRole('link', { name: 'Fleet' }).click();
  await openDialog(button(page, 'New runner'));
  await page.getByLabel('Tags').first().fill('gpu');
  await page.keyboard.press('Enter');
  await button(page, 'Make a token').click();
  const [, ...args] = (await page.getByText(/^yardmaster runner start/).innerText()).split(' ');
  await button(page, 'Done').click();
  const runner = installation.raw([...args, '--name', 'mill', '--disposable'], { env });
  try {
    const row = page.getByRole('listitem', { name: 'mill' });
    await see(row, 'gpu');
    await button(row, 'Drain').click();
    await see(row, 'Drained');
    await installation.cli('card', 'add', 'F', 'Wait');
    await installation.cli('card', 'run', 'F-1');
    await see(page.getByRole('list', { name: 'Queue' }), 'The runner mill is drained');
    await button(row, 'Undo drain').click();
    await see(row, '1 of 4 rounds');
    await row.getByRole('link', { name: 'F-1' }).waitFor();
    await button(row, 'Revoke').click();
    await button(page.getByRole('dialog'), 'Revoke').click();
    await see(page, 'No runners yet');
    expect((await runner).exitCode).toBe(1);
  } finally {
    runner.kill('SIGINT');
    await runner;
    await installation.raw(['runner', 'stop-agents'], { env });
  }
}, 180_000);
