import { execa, execaSync, type Options } from 'execa';
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { pipeline } from 'node:stream';

const PORT = 7401;

/** This script listens in the hub, and hands each connection to the test. */
const LISTENER = `require('net')
  .createServer({ pauseOnConnect: true }, (socket) => process.send('socket', socket))
  .listen(${PORT}, '0.0.0.0', () => process.send('ready'))`;

export const canMakeNetworks = () =>
  process.getuid?.() === 0 &&
  !execaSync('unshare', ['--net', 'ip', 'link'], { reject: false }).failed;

/**
 * Simulates machines as network namespaces, each wired to a hub that leads only to one port on loopback.
 * The real machine's interfaces and routes are left as they are.
 */
export async function openNetwork(server: string) {
  const prefix = `yardmaster-test-${randomBytes(4).toString('hex')}`;
  const namespaces: string[] = [];
  const ip = (namespace: string, words: string) =>
    execa('ip', ['-n', namespace, ...words.split(' ')]);
  async function addNamespace() {
    const name = `${prefix}-${namespaces.length}`;
    await execa('ip', ['netns', 'add', name]);
    namespaces.push(name);
    await ip(name, 'link set lo up');
    return name;
  }

  const hub = await addNamespace();
  const listener = spawn('ip', ['netns', 'exec', hub, process.execPath, '-e', LISTENER], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  await once(listener, 'message');
  listener.on('message', (_, socket: Socket) => {
    const { hostname, port } = new URL(`tcp://${server}`);
    pipeline(socket, connect(Number(port), hostname), socket, () => socket.destroy());
  });

  return {
    async addMachine() {
      const [subnet, wire] = [`10.0.${namespaces.length}`, `wire${namespaces.length}`];
      const name = await addNamespace();
      await ip(hub, `link add ${wire} type veth peer name eth0 netns ${name}`);
      await ip(hub, `address add ${subnet}.1/24 dev ${wire}`);
      await ip(name, `address add ${subnet}.2/24 dev eth0`);
      await ip(name, 'link set eth0 up');
      const plug = (state: 'up' | 'down') => ip(hub, `link set ${wire} ${state}`);
      await plug('up');
      return {
        server: `${subnet}.1:${PORT}`,
        run: (argv: string[], options: Options) =>
          execa('ip', ['netns', 'exec', name, ...argv], options),
        cutOff: () => plug('down'),
        reconnect: () => plug('up'),
      };
    },

    async close() {
      listener.kill();
      for (const name of namespaces) await execa('ip', ['netns', 'delete', name]);
    },
  };
}
