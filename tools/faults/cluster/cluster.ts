import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { query } from '#testing';
import { createProjects } from './projects.js';
import { prepareRunner } from './runner.js';
import type { Server } from './server.js';

/** A whole installation on loopback, with everything that it talks to. */
export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** Gives a running server its three runners and its projects. */
export async function startCluster(server: Server) {
  const runners = [];
  for (const number of [1, 2, 3]) {
    runners.push(await prepareRunner(server, `runner-${number}`, { smallDisk: number === 3 }));
  }
  const started = runners.map((runner) => runner.start());
  const [projects] = await Promise.all([createProjects(server), ...started]);
  return { ...server, runners, projects };
}

/** Saves the database, the writes to GitHub and the agents' reports beside the logs of a failed run. */
export async function savePostMortem({ logs, postgres, github, monitor }: Server) {
  const tables: Record<string, unknown[]> = {};
  const names = `SELECT format('%I.%I', schemaname, relname) AS name FROM pg_stat_user_tables`;
  for (const { name } of await query<{ name: string }>(postgres.url, names)) {
    const rows = await query<{ to_json: unknown }>(
      postgres.url,
      `SELECT to_json(t) FROM ${name} t`,
    );
    tables[name] = rows.map((row) => row.to_json);
  }
  const forge = github.requests.filter(({ route }) => !route.startsWith('GET'));
  const state = { tables, forge, runs: monitor.runs, checks: monitor.checks };
  await writeFile(join(logs, 'post-mortem.json'), JSON.stringify(state));
}
