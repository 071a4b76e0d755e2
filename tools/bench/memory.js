import { readFile } from 'node:fs/promises';

/** Node gives back what its start needed only after a while. */
export const SETTLE_MS = 15_000;

/** In MB. PSS shares out the pages that processes have in common, such as Node's own code. */
export async function memoryOf(pid) {
  const text = await readFile(`/proc/${pid}/smaps_rollup`, 'utf8').catch(() => '');
  const field = (name) =>
    (Number(new RegExp(`^${name}: +(\\d+)`, 'm').exec(text)?.[1] ?? 0) * 1024) / 1e6;
  return { pss: field('Pss'), rss: field('Rss'), own: field('Anonymous') };
}

export const total = (all, field) => all.reduce((sum, each) => sum + each[field], 0);
