import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { mkdir, mkdtemp, readdir, realpath, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepareNats, preparePostgres } from '#embedded';
import { startGitHub } from '#testing';
import { connectApi, signIn } from './api.js';
import { Front } from './front.js';
import { createProjects } from './projects.js';
import { Register } from './register.js';
import { planRunner } from './runners.js';
import { planReplicas } from './services.js';
import { openStore } from './stores.js';

/** A whole installation on loopback, with everything that it talks to. */
export class Rig {
  #over = new AbortController();
  #closers = [];
  /** Aborted when the rig closes. */
  signal = this.#over.signal;
  /** All that the product's processes get of this one's environment. */
  env = {
    PATH: process.env.PATH,
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
    YARDMASTER_CACHE: process.env.YARDMASTER_CACHE,
  };

  constructor(seed) {
    this.register = new Register(seed);
    setMaxListeners(0, this.signal);
  }

  async open() {
    this.folder = await realpath(await mkdtemp(join(tmpdir(), 'yardmaster-faults-')));
    this.logs = join(this.folder, 'logs');
    this.env.HOME = join(this.folder, 'planted');
    for (const folder of [this.logs, this.env.HOME]) await mkdir(folder);
    await this.register.listen();
    this.atClose(() => this.register.close());
    this.github = await startGitHub();
    this.github.rateLimit.limit = 1_000_000;
    this.atClose(() => this.github.close());

    const token = await this.#startServer();
    await writeFile(join(this.env.HOME, 'login.json'), JSON.stringify({ token }));
    await writeFile(join(this.env.HOME, 'forge-token'), this.github.token);
    this.api = connectApi((await this.openFront('grpc')).address, token, this.signal);
    this.atClose(this.api.close);

    this.runners = [];
    for (const number of [1, 2, 3]) {
      this.runners.push(await planRunner(this, `runner-${number}`, { smallDisk: number === 3 }));
    }
    const started = this.runners.map((runner) => runner.start());
    [this.projects] = await Promise.all([createProjects(this), ...started]);
  }

  /** `door` is 'grpc' or 'http'. */
  async openFront(door) {
    const front = await Front.open(() =>
      this.replicas.filter(({ doors, ready }) => doors && ready).map(({ doors }) => doors[door]),
    );
    this.atClose(() => front.close());
    return front;
  }

  atClose(closer) {
    this.#closers.unshift(closer);
  }

  /** Ends every process. With `keep`, the logs stay. */
  async close({ keep }) {
    this.#over.abort();
    for (const closer of this.#closers.splice(0)) await closer();
    const names = await readdir(this.folder);
    const paths = keep ? names.filter((name) => name !== 'logs') : [''];
    for (const path of paths) {
      await rm(join(this.folder, path), { recursive: true, force: true, maxRetries: 3 });
    }
  }

  /** Returns the admin's token. */
  async #startServer() {
    this.postgres = await openStore('postgres', preparePostgres, this.folder);
    this.atClose(this.postgres.stop);
    this.nats = await openStore('nats', prepareNats, this.folder);
    this.atClose(this.nats.stop);
    const env = {
      ...this.env,
      YARDMASTER_HOME: join(this.folder, 'server'),
      YARDMASTER_DATABASE_URL: this.postgres.url,
      YARDMASTER_NATS_URL: this.nats.url,
      YARDMASTER_ENCRYPTION_KEY: randomBytes(32).toString('hex'),
    };
    this.replicas = await planReplicas(env, this.logs);
    this.atClose(() => Promise.all(this.replicas.map((replica) => replica.close())));
    await Promise.all(this.replicas.map((replica) => replica.start()));
    const gateway = this.replicas.find(({ doors }) => doors);
    return signIn(gateway, env.YARDMASTER_ENCRYPTION_KEY);
  }
}
