import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { freeAddress } from '#testing';

/** A private Postgres or NATS, which comes back at the same address. */
export async function openStore(name, prepare, rigFolder) {
  const folder = join(rigFolder, name);
  const port = Number((await freeAddress()).split(':')[1]);
  const server = await prepare({ folder, port, password: randomBytes(16).toString('hex') });
  let running = await server.start();
  return {
    name,
    folder,
    url: server.url,
    start: async () => void (running = await server.start()),
    stop: () => running.stop(),
    async kill() {
      process.kill(running.pid, 'SIGKILL');
      await running.exited;
    },
  };
}
