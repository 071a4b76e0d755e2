import { setMaxListeners } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { Connection } from '#rpc';
import { createRepository, startInstallation, until } from '#testing';
import { createCards, STARTS_WORK } from '../bench/projects.js';
import { SimulatedFleet } from '../bench/simulated-fleet.js';

let installation;
const connections = [];
beforeAll(async () => (installation = await startInstallation({ args: ['--no-runner'] })));
afterAll(async () => {
  for (const connection of connections) connection.close();
  await installation.close();
});

function connect(token) {
  const connection = new Connection(installation.grpc, { peer: 'The gateway', token });
  connections.push(connection);
  return (definition) => connection.client(definition);
}

it('queues two hundred cards that are started at once, and runs each once', async () => {
  await createRepository(join(installation.folder, 'repo'));
  const options = ['--preset', 'flow', '--agent-command', 'true', '--max-rounds', '20'];
  await installation.cli('project', 'create', 'B', '--repo', 'repo', ...options);
  const client = connect(
    JSON.parse(await readFile(join(installation.home, 'login.json'), 'utf8')).token,
  );
  const cards = client(CardServiceDefinition);
  const over = new AbortController();
  setMaxListeners(0, over.signal);
  const fleet = new SimulatedFleet({ connect, signal: over.signal }, client);
  try {
    await fleet.growTo(4, { slots: 8 });
    const keys = await createCards(cards, ['B'], 200);
    const started = [];
    for (const key of keys) fleet.assigned.on(key, () => started.push(key));

    await Promise.all(keys.map((card) => cards.moveCard({ card, column: STARTS_WORK })));
    const reviewed = () => cards.listCards({ project: 'B', column: 'in_review', pageSize: 500 });
    await until(async () => (await reviewed()).cards.length === keys.length, 100_000);
    const rounds = [];
    for (const card of keys) rounds.push((await cards.getCard({ card })).rounds);
    expect(rounds).toMatchObject(keys.map(() => [{ phase: 'finished' }]));
    expect(new Set(started).size).toBe(keys.length);
  } finally {
    over.abort();
  }
}, 150_000);
