import { readFile } from 'node:fs/promises';

/** What a benchmark returns. Any further field is printed as a figure under its name. */
export interface Result {
  unit: string;
  value: number;
  /** Says what `value` measures. */
  of: string;
  /** It is measured in the same run as `value`. */
  baseline: number;
  /** Says what `baseline` measures. */
  against: string;
  [figure: string]: number | string;
}

export function percentile(samples: number[], rank: number) {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil((rank / 100) * sorted.length) - 1] ?? NaN;
}

export const median = (samples: number[]) => percentile(samples, 50);

/** Returns the milliseconds since the epoch, more finely than Date does. */
export const wallClock = () => performance.timeOrigin + performance.now();

/** Node takes this long to free the memory that it needed only to start. */
export const SETTLE_MS = 15_000;

/** Returns a process's memory in MB. PSS divides shared pages, such as Node's code, among their users. */
export async function memoryOf(pid: number | string | undefined) {
  const text = await readFile(`/proc/${pid}/smaps_rollup`, 'utf8').catch(() => '');
  const field = (name: string) =>
    (Number(new RegExp(`^${name}: +(\\d+)`, 'm').exec(text)?.[1] ?? 0) * 1024) / 1e6;
  return { pss: field('Pss'), rss: field('Rss'), own: field('Anonymous') };
}

export const total = <Field extends string>(all: Record<Field, number>[], field: Field) =>
  all.reduce((sum, each) => sum + each[field], 0);
