import { execa } from 'execa';
import { until } from '#testing';
import { callTool, Rig, WAIT } from './rig.js';

const TOKEN = 'npm_0123456789abcdef';
const ACCOUNT = '{\n  "client": "the-client-name",\n  "key": "the-private-key-itself"\n}';
const LARGEST = 'k'.repeat(16 * 1024);

const rig = new Rig();
beforeAll(async () => {
  await rig.open();
  rig.gateway.secrets = { TOKEN, ACCOUNT, LARGEST };
  await rig.startRunner();
});
afterAll(() => rig.close());

test('a round gets its secrets, and none leaves in its transcript, tool calls or outcome', async () => {
  const inPieces = 'echo "$TOKEN" | fold -w3 | while read p; do printf $p; sleep 0.01; done';
  const comment = callTool('comment', { text: "It is '$TOKEN'" });
  const command = `${comment} >/dev/null; ${inPieces}; echo " {$ACCOUNT} $LARGEST"; exit 3`;
  const round = rig.card().round(command, { setupCommand: 'echo "set-up $TOKEN"' });
  const { summary, outputTail } = await round.ended();
  expect(round.output).toBe('set-up [masked]\n[masked] {[masked]} [masked]\n');
  expect(outputTail).toBe('[masked] {[masked]} [masked]');
  expect(summary).toContain(outputTail);
  expect(round.toolCalls).toEqual([{ name: 'comment', text: 'It is [masked]' }]);
});

test("while a job runs, no file and no process's arguments have a secret", async () => {
  const card = rig.card();
  const round = card.round(`echo "$TOKEN"; ${WAIT}`);
  await until(() => round.output === '[masked]\n');
  const found = await execa('grep', ['-rlF', '-f-', rig.home], { input: TOKEN, reject: false });
  expect(found.stdout).toBe('');
  const { stdout: processes } = await execa('ps', ['-eww', '-o', 'args']);
  expect(processes.includes(TOKEN)).toBe(false);
  await card.release();
  await round.ended();
});
