import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { endProcesses } from './processes.js';
import { ensureProgram } from './programs.js';
import { claimFolder, launch, type Server, type ServerOptions } from './server.js';

const USER = 'yardmaster';

/** A private NATS with JetStream, on loopback. */
export async function prepareNats(options: ServerOptions): Promise<Server> {
  const { port, password, progress } = options;
  const folder = resolve(options.folder);
  const { path: program } = await ensureProgram('nats-server', { progress });

  return {
    url: `nats://${USER}:${encodeURIComponent(password)}@127.0.0.1:${port}`,
    async start() {
      const name = await claimFolder(folder);
      await endProcesses(new RegExp(`/nats-server --name ${name} `), 'SIGINT');

      const config = {
        listen: `127.0.0.1:${port}`,
        authorization: { user: USER, password },
        jetstream: { store_dir: '.' },
      };
      await writeFile(join(folder, 'nats.conf'), JSON.stringify(config, null, 2), { mode: 0o600 });
      return launch({
        title: 'NATS',
        command: { program, folder, args: () => ['--name', name, '--config', 'nats.conf'] },
        port,
        log: join(folder, 'nats.log'),
        readyLine: 'Server is ready',
      });
    },
  };
}
