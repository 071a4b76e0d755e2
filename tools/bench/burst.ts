import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { listenOnLoopback } from '#testing';
import type { Environment } from './environment.js';
import { median, percentile, type Result } from './measurement.js';
import { createCards, createFlowProject, STARTS_WORK } from './projects.js';

const RUNNERS = 2;
const PROBE_MS = 200;

/** Each agent sends its card's key to the benchmark, so the count does not depend on the product. */
const agentCalling = (port: number) =>
  `exec bash -c 'echo "$YARDMASTER_CARD" >/dev/tcp/127.0.0.1/${port}'`;

async function collectLines(signal: AbortSignal) {
  const lines: string[] = [];
  const server = createServer((socket) => void text(socket).then((line) => lines.push(line)));
  signal.addEventListener('abort', () => server.close());
  return { port: await listenOnLoopback(server), lines };
}

export async function burst(bench: Environment): Promise<Result> {
  const count = bench.quick ? 100 : 1000;
  const { port, lines } = await collectLines(bench.signal);
  const client = await bench.up('--no-runner');
  const cards = client(CardServiceDefinition);
  await createFlowProject(bench, client, 'B', agentCalling(port));
  await bench.cli('project', 'set', 'B', '--allow-host', `127.0.0.1:${port}`);
  for (let runner = 0; runner < RUNNERS; runner++) await bench.startRunner('--slots', '4');
  const keys = await createCards(cards, ['B'], count);

  const probe = async () => {
    await sleep(PROBE_MS);
    const start = performance.now();
    const { columns } = await cards.getBoard({ project: 'B', pageSize: 20 });
    const finished = columns.find(({ slug }) => slug === 'in_review')?.cardCount;
    return { ms: performance.now() - start, finished };
  };
  const idle: number[] = [];
  while (idle.length < 10) idle.push((await probe()).ms);

  const start = performance.now();
  const answers: { ms: number; finished?: number }[] = [];
  const watch = async () => {
    while (answers.at(-1)?.finished !== count) answers.push(await probe());
  };
  const move = (card: string) => cards.moveCard({ card, column: STARTS_WORK });
  await Promise.all([watch(), ...keys.map(move)]);

  if (lines.length !== count || new Set(lines).size !== count) {
    throw new Error(`${count} cards were started, but agents ran ${lines.length} times.`);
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
