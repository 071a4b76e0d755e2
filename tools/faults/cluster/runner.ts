import { execa } from 'execa';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '#installation';
import { freeAddress } from '#testing';
import { ManagedProcess } from './managed-process.js';
import { SILENCE_MS } from './replica.js';
import type { Server } from './server.js';

const MIB = 1024 * 1024;
const SIZE_MIB = 128;

export type Runner = Awaited<ReturnType<typeof prepareRunner>>;

/** Prepares a real runner with a load balancer of its own, and does not start it. */
export async function prepareRunner(server: Server, name: string, { smallDisk = false }) {
  const home = join(server.folder, 'runners', name);
  await mkdir(home, { recursive: true });
  const disk = smallDisk ? await mountDisk(home) : undefined;
  if (disk) server.atClose(disk.unmount);
  const loadBalancer = await server.openLoadBalancer('grpc');
  const settings = {
    name,
    url: loadBalancer.address,
    slots: 6,
    checkSlots: 3,
    silenceSeconds: SILENCE_MS / 1000,
    disk: { minFreeGb: 0.01, checkSeconds: disk ? 2 : 60 },
  };
  await writeFile(join(home, 'runner.json'), JSON.stringify(settings));

  const env = { ...server.env, YARDMASTER_HOME: home };
  const { token } = await server.api.fleet.createEnrolmentToken({});
  const runner = new ManagedProcess({
    name,
    args: ['runner', 'start'],
    env: { ...env, YARDMASTER_ENROLMENT_TOKEN: token },
    monitor: await freeAddress(),
    logs: server.logs,
  });
  server.atClose(async () => {
    await runner.close();
    const args = [packagePath('bin/yardmaster.js'), 'runner', 'stop-agents'];
    await execa(process.execPath, args, { env, extendEnv: false, reject: false });
  });
  return Object.assign(runner, { home, loadBalancer, disk });
}

/** Gives a folder a small disk of its own. Returns nothing where this user may not mount one. */
async function mountDisk(folder: string) {
  const args = ['-t', 'tmpfs', '-o', `size=${SIZE_MIB}m`, 'tmpfs', folder];
  if ((await execa('mount', args, { reject: false })).failed) return undefined;
  const ballast = join(folder, 'ballast');
  return {
    fill: () =>
      writeFile(ballast, Array<Buffer>(SIZE_MIB).fill(Buffer.alloc(MIB)), { flag: 'a' }).catch(
        (error: NodeJS.ErrnoException) => {
          if (error.code !== 'ENOSPC') throw error;
        },
      ),
    free: () => rm(ballast),
    unmount: () => execa('umount', ['--lazy', folder]),
  };
}
