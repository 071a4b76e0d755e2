import { join } from 'node:path';
import {
  bash,
  createRepository,
  eventually,
  finishing,
  provideClaude,
  startInstallation,
  startScriptedModel,
} from '#testing';

/** This is long enough to see two cards parked on a busy machine. */
const LIMIT_MS = 60_000;

let model, installation;
beforeAll(async () => {
  model = await startScriptedModel();
  // Only a subscription has a usage limit with a reset time.
  const plan = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-made-up' };
  installation = await startInstallation({ env: { ...model.env, ...plan } });
  await provideClaude(installation.home);
}, 600_000);
afterAll(async () => {
  await installation.close();
  await model.stop();
});

it('parks the cards of an account at its weekly limit, and resumes at the reset', async () => {
  const git = await createRepository(join(installation.folder, 'repo'));
  await installation.cli('project', 'create', 'C', '--repo', 'repo');
  await installation.cli('card', 'add', 'C', 'Feed the heron');
  await installation.cli('card', 'add', 'C', 'Count the otters');
  const show = (card) => installation.card(card);
  const parked = (card) =>
    eventually(async () => {
      const { waiting, parking } = await show(card);
      expect(waiting.message).toMatch(/usage limit/);
      expect(parking).toBeTruthy();
    }, 90_000);

  model.play(() => {
    model.middleware.limitedUntil = new Date(Date.now() + LIMIT_MS);
    return bash('echo fish > meal && git add meal && git commit -m "Serve the first course"');
  });
  await installation.cli('card', 'run', 'C-1');
  await parked('C-1');
  expect(await git.run(['log', '--all', '--format=%s'])).toContain('Serve the first course');
  await installation.cli('card', 'run', 'C-2');
  await parked('C-2');
  expect(model.middleware.refused.join()).not.toContain('otters');

  const reset = model.middleware.limitedUntil;
  const resumed = [];
  // The two rounds run side by side, so each step checks which card it belongs to.
  const step = (conversation) => {
    resumed.push({ conversation, time: Date.now() });
    const [finish, leave] = finishing('Done it.');
    return conversation.includes('Done it.') ? leave : finish;
  };
  model.play(...Array(4).fill(step));
  model.middleware.limitedUntil = undefined;
  for (const card of ['C-1', 'C-2']) {
    await eventually(
      async () => expect((await show(card)).rounds).toMatchObject([{ phase: 'finished' }]),
      LIMIT_MS + 90_000,
    );
  }
  expect(resumed[0].time).toBeGreaterThanOrEqual(reset.getTime());
  const { conversation } = resumed.find((each) => each.conversation.includes('heron'));
  expect(conversation).toContain('echo fish > meal');
}, 360_000);
