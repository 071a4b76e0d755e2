import { eventually } from '#testing';
import { button, face, openTab, see, useWebApp } from './web-app.js';

const app = useWebApp();

it("allows an action from the card's face, and denies one in the transcript", async () => {
  const command = 'echo "**all** of it" > file';
  const page = await app.openProject('S', '--agent-command', command);
  const { cli } = app.installation;
  await cli('project', 'set', 'S', '--ask-first');
  await cli('card', 'add', 'S', 'Write the file');
  await cli('card', 'run', 'S-1');

  await button(face(page, 'S-1'), 'Answer S-1').click();
  await see(page.getByRole('dialog'), command);
  await button(page, 'Allow').click();
  await face(page.getByRole('region', { name: 'Finished' }), 'S-1').waitFor();

  await cli('card', 'add', 'S', 'Write it again');
  await cli('card', 'run', 'S-2');
  await button(page, 'Answer S-2').waitFor();
  await face(page, 'S-2').getByRole('link').first().click();
  await openTab(page, 'Transcript');
  await page.getByLabel('Reason for denying').fill('Once is enough.');
  await button(page, 'Deny').click();
  await page.getByRole('combobox', { name: 'Round' }).selectOption('1');
  await see(page, "A person denied the agent's command");
  await eventually(async () => {
    const { questions, rounds } = await cli('card', 'show', 'S-2');
    expect(questions[0]).toMatchObject({ allowed: false, answer: 'Denied. Once is enough.' });
    expect(rounds[0].phase).toBe('failed');
  });
}, 180_000);

it('allows and denies in Needs me, which names a hidden character of the command', async () => {
  const page = await app.openProject('N', '--agent-command', 'echo "\u202eone" > file');
  const { cli } = app.installation;
  await cli('project', 'set', 'N', '--ask-first');
  await page.goto('/needs');
  for (const [name, allowed] of [
    ['Allow', true],
    ['Deny', false],
  ]) {
    const { key } = await cli('card', 'add', 'N', 'Write the file', '--column', 'in_progress');
    await see(face(page, key), String.raw`\u202eone`);
    expect((await app.installation.raw(['card', 'watch', key, '--wait'])).exitCode).toBe(2);
    await button(face(page, key), name).click();
    await eventually(async () =>
      expect((await cli('card', 'show', key)).questions[0]).toMatchObject({ allowed }),
    );
  }
}, 180_000);
