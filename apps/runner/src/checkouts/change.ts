/**
 * A file that differs between two trees. Paths are Latin-1 throughout, which keeps every byte of a
 * name that is not UTF-8. A side is a mode and an object id, or empty where there is no file.
 */
export interface Change {
  path: string;
  before: string;
  after: string;
}

const MOST_NAMED = 10;
const LONGEST_NAME = 100;

export const isGitlink = (side: string) => side.startsWith('160000 ');
export const isRegularFile = (side: string) => side.startsWith('100');
export const isWithin = (path: string, folder: string) =>
  path === folder || path.startsWith(`${folder}/`);

export const toText = (path: string) => Buffer.from(path, 'latin1').toString();
export const toLatin1 = (text: string) => Buffer.from(text).toString('latin1');

export const splitPaths = (output: string) => output.split('\0').filter(Boolean);
export const joinPaths = (paths: string[]) => paths.map((path) => `${path}\0`).join('');

/** Reads what `git diff-tree -z --raw` and its relatives print. */
export function parseChanges(output: string): Change[] {
  const side = (mode = '', id = '') => (mode === '000000' ? '' : `${mode} ${id}`);
  const records = output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g);
  return [...records].map(([, oldMode, newMode, oldId, newId, path = '']) => ({
    path,
    before: side(oldMode, oldId),
    after: side(newMode, newId),
  }));
}

/** Input for `git update-index -z --index-info`. Removals come first, to make room. */
export function indexInfo(entries: [path: string, side: string][]): string {
  const lines = (wanted: boolean) =>
    entries
      .filter(([, side]) => !!side === wanted)
      .map(([path, side]) => `${side || `0 ${'0'.repeat(40)}`}\t${path}\0`);
  return [...lines(false), ...lines(true)].join('');
}

/** Lists paths for a sentence: "a, b and 3 more". */
export function listPaths(paths: string[]): string {
  const names = paths.slice(0, MOST_NAMED).map((path) => {
    const name = toText(path).replace(/\p{Cc}/gu, '?');
    return name.length > LONGEST_NAME ? `…${name.slice(-LONGEST_NAME)}` : name;
  });
  const more = paths.length > MOST_NAMED ? [`${paths.length - MOST_NAMED} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names, ...more]);
}
