import { InvalidArgumentError } from 'commander';
import { resolve } from 'node:path';
import { snakeCase } from '#names';

const LARGEST_UINT32 = 2 ** 32 - 1;

export function wholeNumber(least: number, most = LARGEST_UINT32): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`it must be a whole number from ${least} to ${most}`);
  };
}

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

/** Reads `90m` or `7d` as seconds. */
export function duration(text: string): number {
  const [, count, unit = ''] = /^(\d{1,4}) ?([smhd])$/.exec(text.toLowerCase()) ?? [];
  if (count) return Number(count) * (UNIT_SECONDS[unit] ?? 0);
  throw new InvalidArgumentError('it must be a number and a unit, such as 30m, 12h or 7d');
}

/** Collects the values of an option that may be given several times. */
export function repeated(value: string, earlier: string[] | undefined): string[] {
  return [...(earlier || []), value];
}

/** Follows git's rule: a colon before the first slash makes a URL, and anything else is a path. */
export function repository(text: string): string {
  if (!text) throw new InvalidArgumentError('it must be a URL or a path');
  return /^[^/]+:/.test(text) ? text : resolve(text);
}

export const hasAny = (fields: object) => Object.values(fields).some((one) => one !== undefined);

/** The update mask that names the fields which have been given a value. */
export function maskOf(fields: object): string[] {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  if (given.length === 0) {
    throw new Error('There is nothing to change; give one of the options that --help lists.');
  }
  return given.map(([name]) => snakeCase(name));
}
