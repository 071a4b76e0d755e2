import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { query } from '#testing';

const TABLES = `SELECT format('%I.%I', schemaname, relname) AS name FROM pg_stat_user_tables`;

/** Puts beside the logs what a run that went wrong had in its database, its forge and its register. */
export async function savePostMortem({ logs, postgres, github, register }) {
  const tables = {};
  for (const { name } of await query(postgres.url, TABLES)) {
    tables[name] = (await query(postgres.url, `SELECT to_json(t) FROM ${name} t`)).map(
      (row) => row.to_json,
    );
  }
  const forge = github.requests.filter(({ route }) => !route.startsWith('GET'));
  const state = { tables, forge, runs: register.runs, checks: register.checks };
  await writeFile(join(logs, 'post-mortem.json'), JSON.stringify(state));
}
