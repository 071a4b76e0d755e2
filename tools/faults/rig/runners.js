import { execa } from 'execa';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '#installation';
import { freeAddress } from '#testing';
import { mountDisk } from './disk.js';
import { Member } from './member.js';
import { SILENCE_MS } from './services.js';

/** A real runner with a front of its own, not yet started. */
export async function planRunner(rig, name, { smallDisk }) {
  const home = join(rig.folder, 'runners', name);
  await mkdir(home, { recursive: true });
  const disk = smallDisk ? await mountDisk(home) : undefined;
  if (disk) rig.atClose(disk.unmount);
  const front = await rig.openFront('grpc');
  const settings = {
    name,
    url: front.address,
    slots: 6,
    checkSlots: 3,
    silenceSeconds: SILENCE_MS / 1000,
    disk: { minFreeGb: 0.01, checkSeconds: disk ? 2 : 60 },
  };
  await writeFile(join(home, 'runner.json'), JSON.stringify(settings));

  const env = { ...rig.env, YARDMASTER_HOME: home };
  const { token } = await rig.api.fleet.createEnrolmentToken({});
  const member = new Member({
    name,
    args: ['runner', 'start'],
    env: { ...env, YARDMASTER_ENROLMENT_TOKEN: token },
    monitor: await freeAddress(),
    logs: rig.logs,
  });
  rig.atClose(async () => {
    await member.close();
    const args = [packagePath('bin/yardmaster.js'), 'runner', 'stop-agents'];
    await execa(process.execPath, args, { env, extendEnv: false, reject: false });
  });
  return Object.assign(member, { home, front, disk });
}
