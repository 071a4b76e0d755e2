import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The files that match a path with at most one `*`, the highest version first. */
export function expand(pattern: string): string[] {
  const parts = /^(.*)\/([^/]*)\*([^/]*)(.*)$/.exec(pattern);
  if (!parts) return existsSync(pattern) ? [pattern] : [];
  const [, folder = '', prefix = '', suffix = '', rest = ''] = parts;
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => name.startsWith(prefix) && name.endsWith(suffix))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(folder, name, rest))
    .filter((path) => existsSync(path));
}
