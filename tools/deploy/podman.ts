import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { cp, mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import { cacheFolder } from '#embedded';
import { packagePath } from '#installation';
import { until } from '#testing';

const FOLDER = join(cacheFolder(), 'containers');
const BASE = `localhost/yardmaster-base:${process.versions.node}`;

/** These settings work where there is no systemd, and where the limits of a process cannot be raised. */
const SETTINGS = `[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
log_driver = "k8s-file"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
exit_command_delay = 5
`;

const podman = (args: string[], options = {}) =>
  execa(
    'podman',
    ['--root', join(FOLDER, 'storage'), '--runroot', '/run/yardmaster-test', ...args],
    {
      env: { CONTAINERS_CONF: join(FOLDER, 'containers.conf') },
      ...options,
    },
  );

/** Builds the last commit's two images, with a store of their own in the cache. It pulls none. */
export async function buildImages(scratch: string) {
  if (process.getuid?.() !== 0 || !which.sync('podman', { nothrow: true })) {
    throw new Error('This test runs as root, after: apt-get install debootstrap podman runc');
  }
  await mkdir(FOLDER, { recursive: true });
  await writeFile(join(FOLDER, 'containers.conf'), SETTINGS);
  if ((await podman(['image', 'exists', BASE], { reject: false })).failed) await importBase();

  const source = join(scratch, 'source');
  await execa`git clone --quiet ${packagePath()} ${source}`;
  const images = { server: 'localhost/yardmaster', runner: 'localhost/yardmaster-runner' };
  for (const [target, name] of Object.entries(images)) {
    await podman([
      ...['build', '--layers', '--pull=never', '--network=host', `--build-arg=BASE=${BASE}`],
      ...[
        '--file',
        join(source, 'deploy/Dockerfile'),
        '--target',
        target,
        `--tag=${name}:test`,
        source,
      ],
    ]);
  }
  return { ...images, tag: 'test' };
}

/** Offers Docker's API to testcontainers, and returns a function that stops doing so. */
export async function serveDockerApi(scratch: string) {
  const socket = join(scratch, 'podman.sock');
  const service = podman(['system', 'service', '--time=0', `unix://${socket}`], { reject: false });
  await until(() => existsSync(socket));
  // Ryuk, which tidies up after testcontainers, is an image that would have to be pulled.
  Object.assign(process.env, {
    DOCKER_HOST: `unix://${socket}`,
    TESTCONTAINERS_RYUK_DISABLED: 'true',
  });
  return () => (service.kill(), service);
}

/** Imports the base image: Debian, with the host's Node, npm and certificate authorities. */
async function importBase() {
  const root = join(FOLDER, 'debian');
  if (!existsSync(root)) {
    await execa`debootstrap --variant=minbase --include=ca-certificates,libstdc++6 bookworm ${root}.new`;
    await rename(`${root}.new`, root);
  }
  const npm = join(await realpath(which.sync('npm')), '../..');
  await cp(process.execPath, join(root, 'usr/local/bin/node'));
  await cp(npm, join(root, 'usr/local/lib/node_modules/npm'), {
    recursive: true,
    dereference: true,
  });
  await execa`ln -sf ../lib/node_modules/npm/bin/npm-cli.js ${root}/usr/local/bin/npm`;
  await cp('/etc/ssl/certs/ca-certificates.crt', join(root, 'etc/ssl/host.pem'));
  const changes = [
    'ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin',
    'ENV NODE_EXTRA_CA_CERTS=/etc/ssl/host.pem',
  ];
  await execa`tar -cf ${root}.tar -C ${root} --exclude=./var/cache/apt/archives/*.deb .`;
  await podman(['import', ...changes.map((change) => `--change=${change}`), `${root}.tar`, BASE]);
  await rm(`${root}.tar`);
}
