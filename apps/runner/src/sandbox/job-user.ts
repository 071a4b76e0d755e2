import { mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { realPaths } from './toolchains.js';

/** Every sandboxed job has these paths, since an install's result may hold absolute ones. */
export const JOB_WORKSPACE = '/job/workspace';
export const JOB_HOME = '/job/home';

/** A job is never root, even on a runner that is: Postgres and Chromium refuse to run as root. */
export const JOB_USER = { name: 'job', id: '1000' };

const { name, id } = JOB_USER;

/** Java and ssh take the home folder from passwd. The holder answers DNS on loopback. */
const filesOfEtc = () => ({
  passwd: `root:x:0:0::/root:/bin/sh\n${name}:x:${id}:${id}::${JOB_HOME}:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n`,
  group: `root:x:0:\n${name}:x:${id}:\nnogroup:x:65534:\n`,
  hosts: `127.0.0.1 localhost ${hostname()}\n::1 ip6-localhost\n`,
  'resolv.conf': 'nameserver 127.0.0.1\n',
});

/** Writes a job's own files of /etc into `folder`, and returns bubblewrap's flags that show them. */
export function ownEtc(folder: string): string[] {
  mkdirSync(folder, { recursive: true });
  return Object.entries(filesOfEtc()).flatMap(([file, text]) => {
    writeFileSync(join(folder, file), text);
    // resolv.conf is often a link into /run.
    return realPaths([join('/etc', file)]).flatMap((to) => ['--ro-bind', join(folder, file), to]);
  });
}
