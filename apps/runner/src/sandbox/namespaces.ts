import { spawn } from 'node:child_process';
import type { Socket as UdpSocket } from 'node:dgram';
import { closeSync, openSync } from 'node:fs';
import type { Server } from 'node:net';
import { basename } from 'node:path';

/** The programs that make a job's namespaces, and enter them. */
export interface SandboxPrograms {
  bwrap: string;
  nsenter: string;
}

export interface Endpoint {
  address: string;
  port: number;
  udp?: boolean;
}

/** A copy-on-write view of `lower` at `target`. Writes go to `upper`. */
export type Overlay = Record<'lower' | 'upper' | 'work' | 'target', string>;

/** The user is root there, so it may mount an overlay and listen on a low port. No job runs as that. */
const NEW_NETWORK = ['--unshare-user', '--uid', '0', '--gid', '0', '--unshare-net'];

const WHOLE_MACHINE = ['--dev-bind', '/', '/'];

/** Prints its process id, and stays until its input is closed. */
const WAIT = ['--', '/bin/sh', '-c', 'echo $$; read -r _'];

/** Opens sockets and hands them to its parent. It is text, since an upgrade may replace the package. */
const LISTEN = `
const open = ({ address, port, udp }) => new Promise((resolve) => {
  const socket = udp ? require('dgram').createSocket('udp4') : require('net').createServer();
  socket.on('listening', () => process.send(port, socket, resolve));
  socket[udp ? 'bind' : 'listen'](port, address);
});
(async () => { for (const each of JSON.parse(process.argv[1])) await open(each); })();
process.on('disconnect', () => process.exit());
`;

/**
 * The network and the mounts that all commands of one job share. Each command has a sandbox of its
 * own within them. This process holds them open, so they end with it.
 */
export class Namespaces {
  private readonly held = new Map<string, string>();

  private constructor(private readonly programs: SandboxPrograms) {}

  /** Makes a network that has only a loopback. */
  static async create(programs: SandboxPrograms): Promise<Namespaces> {
    const namespaces = new Namespaces(programs);
    const command = [programs.bwrap, ...NEW_NETWORK, ...WHOLE_MACHINE, ...WAIT];
    await namespaces.hold(command, { user: 'user', net: 'net' });
    return namespaces;
  }

  /** Runs what follows it in these namespaces. */
  get launcher(): string[] {
    const flags = [...this.held].map(([flag, path]) => `--${flag}=${path}`);
    return [this.programs.nsenter, '--preserve-credentials', ...flags, '--'];
  }

  /** Lets the namespaces end before this process does. */
  close(): void {
    for (const path of this.held.values()) closeSync(Number(basename(path)));
    this.held.clear();
  }

  /** Mounts overlays for the commands that start from now on. Rejects where the machine has none. */
  mount(overlays: Overlay[]): Promise<void> {
    const mounts = overlays.flatMap(({ lower, upper, work, target }) => [
      ...['--overlay-src', lower],
      ...['--overlay', upper, work, target],
    ]);
    const command = [...this.launcher, this.programs.bwrap, ...WHOLE_MACHINE, ...mounts, ...WAIT];
    return this.hold(command, { mount: 'mnt' });
  }

  /**
   * Opens sockets in the job's network. A socket stays in the network in which it was opened, so this
   * process answers the job on them while its own connections use the machine's network.
   */
  listen(endpoints: Endpoint[]): Promise<(Server | UdpSocket)[]> {
    const [program = '', ...args] = [...this.launcher, process.execPath, '-e', LISTEN];
    const child = spawn(program, [...args, JSON.stringify(endpoints)], {
      env: {},
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    const sockets: (Server | UdpSocket)[] = [];
    return new Promise((resolve, reject) => {
      rejectOnExit(child, reject);
      child.on('message', (_, socket) => {
        // A job may connect to a port that nothing serves yet, and reset the connection.
        (socket as Server).on('connection', (peer) => peer.on('error', () => undefined));
        if (sockets.push(socket as Server | UdpSocket) < endpoints.length) return;
        child.disconnect();
        resolve(sockets);
      });
    });
  }

  /** `kinds` maps each flag of nsenter to the namespace's name in /proc. */
  private async hold([program = '', ...args]: string[], kinds: Record<string, string>) {
    const child = spawn(program, args, { env: {}, cwd: '/' });
    child.stdin.on('error', () => undefined);
    try {
      const pid = await new Promise<number>((resolve, reject) => {
        rejectOnExit(child, reject);
        child.stdout.once('data', (line: Buffer) => resolve(Number(line.toString())));
      });
      for (const [flag, name] of Object.entries(kinds)) {
        const descriptor = openSync(`/proc/${pid}/ns/${name}`, 'r');
        this.held.set(flag, `/proc/${process.pid}/fd/${descriptor}`);
      }
    } finally {
      child.stdin.end();
    }
  }
}

function rejectOnExit(child: ReturnType<typeof spawn>, reject: (error: Error) => void): void {
  let said = '';
  child.stderr?.on('data', (piece: Buffer) => (said += piece.toString()));
  child.on('error', reject).on('close', () => {
    const cause = /^Error: (.*)/m.exec(said)?.[1] ?? said.split('\n')[0];
    reject(new Error(cause || 'it said nothing'));
  });
}
