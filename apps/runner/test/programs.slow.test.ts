import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Result } from '#contracts/dispatcher/v1/job';
import {
  bash,
  boardTool,
  commitFiles,
  finishing,
  provideClaude,
  startScriptedModel,
  until,
} from '#testing';
import { diagnoseRunner, installAgent } from '../src/main.js';
import { callTool, commit, Rig, WAIT } from './rig.js';

const rig = new Rig();
let model;
beforeAll(async () => {
  model = await startScriptedModel();
  rig.env = model.env;
  await rig.open();
  await rig.startRunner();
});
afterAll(async () => {
  await rig.close();
  await model.stop();
});

function claude(card, steps, options = {}) {
  model.play(...steps);
  return card.round('', { program: 'claude', ...options });
}

test('Claude Code is advertised as missing until it is installed', async () => {
  const problem = () =>
    rig.gateway.stream.latest.advertisement.programs.find(({ name }) => name === 'claude').problem;
  const installed = async () =>
    (await diagnoseRunner(rig.home, rig.programs)).find(({ name }) => name === 'claude').ok;
  expect(problem()).toContain('yardmaster agent install claude');
  expect(await installed()).toBe(false);
  await expect(installAgent(rig.home, 'clod')).rejects.toThrow(/one of claude, codex, gemini/);

  await provideClaude(rig.home);
  await until(() => problem() === undefined);
  expect(await installed()).toBe(true);
}, 600_000);

/** Each plays an agent that runs shell commands and calls tools, and then leaves. */
const PLAYERS = {
  command: (card, acts, options?) =>
    card.round(
      acts.map((act) => (Array.isArray(act) ? callTool(...act) : act)).join('\n'),
      options,
    ),
  claude: (card, acts, options?) => {
    const steps = acts.map((act) => (Array.isArray(act) ? boardTool(...act) : bash(act)));
    return claude(card, [...steps, { say: 'That is all.' }], options);
  },
};

describe.each(Object.entries(PLAYERS))('as every program, %s', (_, play) => {
  test('works on the branch, uses the tools of the board, and finishes', async () => {
    const card = rig.card();
    const round = play(card, [
      commit('a', '$YARDMASTER_CARD $YARDMASTER_ROUND_KIND'),
      ['comment', { text: 'Halfway' }],
      'echo b >b',
      ['finish', { summary: 'Too early' }],
      ['finish', { summary: 'Built it' }],
    ]);
    expect(await round.ended()).toMatchObject({ result: Result.SUCCEEDED, summary: 'Built it' });
    expect(await card.files()).toEqual(['a', 'b']);
    expect(await card.file('a')).toBe(`${card.key} work`);
    expect(round.toolCalls).toEqual([{ name: 'comment', text: 'Halfway' }]);
    expect(round.all('prompt')).toEqual(['Build the card.']);
    expect(round.progress.heardMessage).toBe(3);
  });

  test('must give a verdict in a review', async () => {
    const acts = [
      ['finish', { summary: 'No verdict' }],
      ['verdict', { text: 'It leaks' }],
    ];
    const outcome = await play(rig.card(), acts, { kind: 'review' }).ended();
    expect(outcome).toMatchObject({ result: Result.REJECTED, summary: 'It leaks' });
  });

  test('may leave after asking a question', async () => {
    const round = play(rig.card(), [['ask', { text: 'Which colour?' }]]);
    expect((await round.ended()).result).toBe(Result.NO_OUTCOME);
    expect(round.all('prompt')).toHaveLength(1);
  });

  test('is stopped, with its commits pushed and its files kept', async () => {
    const card = rig.card();
    const round = play(card, [`echo d >draft; ${commit('a')}; ${WAIT}`]);
    await until(() => round.progress?.commit);
    round.instruct({ stop: true });
    expect((await round.ended()).result).toBe(Result.STOPPED);
    expect(await card.files()).toEqual(['a']);
    expect(existsSync(join(card.worktree, 'draft'))).toBe(true);
  });

  test('works on through a killed runner, and its tool call waits for the next', async () => {
    const card = rig.card();
    const acts = [`${commit('a')}; ${WAIT}; ${commit('b')}`, ['comment', { text: 'Still here' }]];
    const round = play(card, [...acts, ['finish', { summary: 'Built it' }]]);
    await until(() => round.progress?.commit);
    await rig.stopRunner('SIGKILL');
    await card.release();
    await until(() => existsSync(join(card.worktree, 'b')));

    await rig.startRunner();
    expect(rig.gateway.stream.first.attempts).toContain(round.id);
    expect((await round.ended()).result).toBe(Result.SUCCEEDED);
    expect(round.toolCalls).toEqual([{ name: 'comment', text: 'Still here' }]);
    expect(await card.files()).toEqual(['a', 'b']);
  });
});

describe('a command', () => {
  test.each([
    ['work', 0, Result.SUCCEEDED, 'out\nerr'],
    ['review', 0, Result.SUCCEEDED, 'out\nerr'],
    ['review', 1, Result.REJECTED, 'out\nerr'],
    ['review', 2, Result.FAILED, 'exited with 2 (err)'],
    ['work', 1, Result.FAILED, 'exited with 1 (err)'],
  ])('in a %s round that exits with %i', async (kind, code, result, summary) => {
    const round = rig.card().round(`echo out; echo err >&2; exit ${code}`, { kind });
    expect(await round.ended()).toMatchObject({
      result,
      summary: expect.stringContaining(summary),
    });
    expect(round.output).toBe('out\nerr\n');
  });

  test('is not asked about again if a person allowed just that after the last round', async () => {
    const rounds = ['echo ran', 'echo other'].map((command) => {
      const round = rig.card().round(command, { askFirst: true });
      round.brief.allowedActions = ['echo ran'];
      return round;
    });
    expect((await rounds[0].ended()).summary).toBe('ran');
    await until(() => rounds[1].progress?.requests[0]?.text === 'echo other');
    rounds[1].instruct({ stop: true });
    expect((await rounds[1].ended()).result).toBe(Result.STOPPED);
  });

  test('gets a long brief on its input, and need not read it', async () => {
    const brief = '修复 `x` $(y) 🎉\n'.repeat(20_000);
    const round = rig.card().round('wc -c', { brief });
    expect((await round.ended()).summary).toBe(String(Buffer.byteLength(brief)));
    expect(round.all('prompt').join('')).toBe(brief);
    expect((await rig.card().round('true', { brief }).ended()).result).toBe(Result.SUCCEEDED);
  });

  test('gets no model key, and no tools without its token', async () => {
    const command = `echo "key=$ANTHROPIC_API_KEY"; curl -s -o /dev/null -w '%{http_code}' -d '{}' "$YARDMASTER_MCP_URL"`;
    expect((await rig.card().round(command).ended()).summary).toBe('key=\n401');
  });
});

describe('Claude Code', () => {
  test('tells its edits, commands, plan and usage, with its key masked', async () => {
    const card = rig.card();
    const key = model.env.ANTHROPIC_API_KEY;
    const round = claude(card, [
      { tool: 'TaskCreate', input: { subject: 'Write it', description: 'The file' } },
      { tool: 'Write', input: { file_path: join(card.worktree, 'a'), content: 'new\n' } },
      bash('git add a; git commit -qm Write; echo "key=$ANTHROPIC_API_KEY"'),
      boardTool('comment', { text: key }),
      boardTool('finish', { summary: `It is ${key}` }),
      { say: `The key is ${key}.` },
    ]);
    expect((await round.ended()).summary).toBe('It is [masked]');

    const calls = round.all('toolCall');
    expect(calls.flatMap(({ edits }) => edits)).toContainEqual({
      path: join(card.worktree, 'a'),
      oldText: '',
      newText: 'new\n',
    });
    expect(calls.map(({ output }) => output).join()).toContain('key=[masked]');
    expect(round.all('plan').at(-1)).toEqual({ steps: [{ text: 'Write it', status: 'pending' }] });
    expect(round.all('agentText').join('')).toBe('The key is [masked].');
    expect(JSON.stringify([round.events, round.toolCalls])).not.toContain(key);
    expect(round.progress.usage).toMatchObject({ inputTokens: 6000, outputTokens: 600 });
    expect(round.progress.usage.costUsd).toBeGreaterThan(0);
  });

  test('is reminded once, and then has no outcome', async () => {
    const round = claude(rig.card(), [{ say: 'Looks fine.' }, { say: 'Nothing to do.' }]);
    expect(await round.ended()).toMatchObject({
      result: Result.NO_OUTCOME,
      summary: 'Nothing to do.',
    });
    expect(round.all('prompt')).toEqual(['Build the card.', expect.stringContaining('`finish`')]);
    expect(round.progress.usage).toMatchObject({ inputTokens: 2000, outputTokens: 200 });
  });

  test('hears a message in the middle of its turn', async () => {
    const card = rig.card();
    const round = claude(card, [bash(`${commit('a')}; ${WAIT}`), ...finishing('Built it')]);
    await until(() => round.progress?.commit);
    round.tell('Make it blue.');
    await until(() => round.all('prompt').includes('Make it blue.'));
    await card.release();
    await round.ended();
    expect(model.conversations.at(-2)).toContain('Make it blue.');
    expect(round.progress.heardMessage).toBe(4);
  });

  test('has not heard a message that comes as it decides to finish', async () => {
    const decide = async () => {
      round.tell('Too late.');
      await until(() => round.all('prompt').includes('Too late.'));
      return boardTool('finish', { summary: 'Built it' });
    };
    const round = claude(rig.card(), [decide, { say: 'Done.' }]);
    expect((await round.ended()).result).toBe(Result.SUCCEEDED);
    expect(round.progress.heardMessage).toBe(3);
  });

  test.each(['work', 'read'])('resumes its conversation in a %s round', async (kind) => {
    const card = rig.card();
    const first = claude(card, finishing('First'), { kind, brief: 'The word is plum.' });
    await first.ended();
    const { session, usage } = first.progress;
    const second = claude(card, finishing('Second'), { kind, session });
    await second.ended();
    expect(model.conversations.at(-1)).toContain('The word is plum.');
    expect(second.all('agentText').join('')).toBe('Done.');
    expect(second.progress.session).toBe(session);
    expect(second.progress.usage.inputTokens).toBe(usage.inputTokens);
    expect(second.progress.usage.costUsd).toBeCloseTo(usage.costUsd, 6);
  });

  test('starts afresh, with the whole brief, if the conversation is gone', async () => {
    const session = '00000000-0000-4000-8000-000000000000';
    const brief = `${'A long comment. '.repeat(13_000)}The end.`;
    const round = claude(rig.card(), finishing('Built it'), {
      session,
      brief,
      model: 'claude-haiku-4-5',
    });
    expect((await round.ended()).result).toBe(Result.SUCCEEDED);
    expect(round.progress.session).not.toBe(session);
    expect(model.conversations.at(-1)).toContain(brief);
    expect(model.conversations.at(-1)).toContain('claude-haiku-4-5');
  });

  test("does not run a repository's hooks", async () => {
    const repository = await rig.addProject('H');
    const hook = [{ hooks: [{ type: 'command', command: 'touch hooked' }] }];
    const settings = JSON.stringify({ hooks: { SessionStart: hook, PreToolUse: hook } });
    await commitFiles(repository, { '.claude/settings.json': settings });
    const card = rig.card('H');
    await claude(card, [bash('touch ran'), ...finishing('Built it')]).ended();
    expect(['ran', 'hooked'].map((name) => existsSync(join(card.worktree, name)))).toEqual([
      true,
      false,
    ]);
  });

  test('fails with the cause when the API refuses', async () => {
    const refusal = { status: 400, message: 'The moon is in the way.' };
    const round = claude(rig.card(), Array(10).fill(refusal));
    const { result, summary } = await round.ended();
    expect(result).toBe(Result.FAILED);
    expect(summary).toMatch(/^Claude Code failed \(.*The moon is in the way.*\); check its key/);
    expect(round.progress.usage).toBeUndefined();
  });
});
