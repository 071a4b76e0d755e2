import { execa } from 'execa';
import which from 'which';
import { scrape } from '#telemetry/metrics';

/** CI gets promtool from Debian's `prometheus` package. */
export const hasPromtool = which.sync('promtool', { nothrow: true }) !== null;

/** Runs promtool, and throws with its output if it finds a problem. */
export const promtool = (args: string[], input = '') => execa('promtool', args, { input });

/**
 * Reads a scrape, by default one of this process. Returns a function that adds up the series of
 * yardmaster_`name` which have these labels, and gives undefined if there is none.
 */
export async function readMetrics(text?: string) {
  const lines = (text ?? (await scrape()).body).split('\n');
  return (name: string, labels: Record<string, string> = {}) => {
    const pairs = Object.entries(labels).map(([label, value]) => `${label}="${value}"`);
    const values = lines
      .filter((line) => line.split(/[{ ]/)[0] === `yardmaster_${name}`)
      .filter((line) => pairs.every((pair) => line.includes(pair)))
      .map((line) => Number(line.split(' ').at(-1)));
    return values.length > 0 ? values.reduce((sum, value) => sum + value) : undefined;
  };
}
