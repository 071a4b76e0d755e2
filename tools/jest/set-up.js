import { execa } from 'execa';
import getPort, { portNumbers } from 'get-port';
import { randomBytes, randomInt } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';
import {
  ensureProgram,
  findProgram,
  installCommand,
  prepareNats,
  preparePostgres,
} from '#embedded';

const SERVERS = {
  YARDMASTER_TEST_DATABASE_URL: preparePostgres,
  YARDMASTER_TEST_NATS_URL: prepareNats,
};

/** Debian's packages that only tests need, each with a program of its own. */
const PACKAGES = {
  'tesseract-ocr': 'tesseract',
  'git-lfs': 'git-lfs',
  'openssh-client': 'ssh-keygen',
};

const progress = (sentence) => console.error(sentence);

/** Gives the test run its programs, and one Postgres and one NATS unless their URLs are set. */
export default async function setUp() {
  await providePrograms();

  const folder = await mkdtemp(join(tmpdir(), 'yardmaster-servers-'));
  const running = [];
  globalThis.stopTestServers = async () => {
    await Promise.all(running.map((server) => server.stop()));
    await rm(folder, { recursive: true, force: true });
  };
  // Jest skips its teardown when it is interrupted, and the servers do not get the terminal's signal.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => globalThis.stopTestServers().finally(() => process.exit(1)));
  }

  try {
    for (const [variable, prepare] of Object.entries(SERVERS)) {
      if (process.env[variable]) continue;
      const server = await prepare({
        folder: join(folder, prepare.name),
        // Below the ports that tests pick for themselves, and those of outgoing connections.
        port: await getPort({ host: '127.0.0.1', port: portNumbers(randomInt(9000, 9900), 9999) }),
        password: randomBytes(16).toString('hex'),
      });
      running.push(await server.start());
      process.env[variable] = server.url;
    }
  } catch (error) {
    await globalThis.stopTestServers();
    throw error;
  }
}

async function providePrograms() {
  const names = ['postgres', 'nats-server', 'git', 'tmux'];
  if (process.platform === 'linux') names.push('bwrap');
  for (const name of names) await ensureProgram(name, { progress });

  // Tests and the scripts in them run git by its name.
  const git = findProgram('git');
  if (git.cacheFolder) process.env.PATH += delimiter + dirname(git.path);

  const missing = () => [
    ...['chromium', 'ffmpeg'].filter((name) => !findProgram(name)),
    ...Object.keys(PACKAGES).filter((name) => !which.sync(PACKAGES[name], { nothrow: true })),
  ];
  if (missing().length > 0 && process.getuid() === 0 && process.platform === 'linux') {
    progress(`Installing ${missing().join(', ')} for the tests`);
    const apt = execa({ env: { DEBIAN_FRONTEND: 'noninteractive' }, reject: false });
    await apt`apt-get update`;
    await apt`apt-get install --yes --no-install-recommends ${missing()}`;
  }
  for (const name of missing()) {
    const remedy = name in PACKAGES ? 'install it' : `run: ${installCommand(name)}`;
    progress(`Some tests will fail without ${name}; ${remedy}`);
  }
}
