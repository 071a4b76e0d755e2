import { once } from 'node:events';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { createCards, createFlowProject, STARTS_WORK } from './flow-project.js';
import { median, percentile } from './statistics.js';

const RUNNERS = 2;
const PROBE_MS = 200;

/** The agents keep their own record, with a server that only counts who has called. */
const agentCalling = (port) => `exec bash -c 'echo "$YARDMASTER_CARD" >/dev/tcp/127.0.0.1/${port}'`;

async function openRegister(signal) {
  const lines = [];
  const server = createServer((socket) => void text(socket).then((line) => lines.push(line)));
  await once(server.listen({ port: 0, host: '127.0.0.1', signal }), 'listening');
  return { port: server.address().port, lines };
}

export async function burst(rig) {
  const count = rig.quick ? 100 : 1000;
  const register = await openRegister(rig.signal);
  const client = await rig.up('--no-runner');
  const cards = client(CardServiceDefinition);
  await createFlowProject(rig, client, 'B', agentCalling(register.port));
  for (let runner = 0; runner < RUNNERS; runner++) await rig.startRunner('--slots', '4');
  const keys = await createCards(cards, ['B'], count);

  const probe = async () => {
    await sleep(PROBE_MS);
    const start = performance.now();
    const { columns } = await cards.getBoard({ project: 'B', pageSize: 20 });
    const finished = columns.find(({ slug }) => slug === 'in_review').cardCount;
    return { ms: performance.now() - start, finished };
  };
  const idle = [];
  while (idle.length < 10) idle.push((await probe()).ms);

  const start = performance.now();
  const answers = [];
  const watch = async () => {
    while (answers.at(-1)?.finished !== count) answers.push(await probe());
  };
  const move = (card) => cards.moveCard({ card, column: STARTS_WORK });
  await Promise.all([watch(), ...keys.map(move)]);

  if (register.lines.length !== count || new Set(register.lines).size !== count) {
    throw new Error(`${count} cards were started, but agents ran ${register.lines.length} times.`);
  }
  const times = answers.map(({ ms }) => ms);
  return {
    unit: 'ms',
    value: median(times),
    of: `reading the board while ${count} cards, started at once, each run once on real runners, median`,
    baseline: median(idle),
    against: 'the same before they start',
    slowest: percentile(times, 100),
    seconds: (performance.now() - start) / 1000,
  };
}
