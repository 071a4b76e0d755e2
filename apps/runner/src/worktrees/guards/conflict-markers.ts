import { mergeBase } from '#git';
import {
  type Change,
  isRegularFile,
  joinPaths,
  listPaths,
  splitPaths,
} from '../../checkouts/change.js';
import { type Guard, type Push, readObjects } from './guard.js';

/** A line of "=======" alone does not count, since it also underlines headings. */
const MARKER = /(?<=\n)(?:<{7}|>{7})(?=[ \r\n])/g;
const MARKER_WITH_EDGES = 9;

/** Git's own way to say that a file, such as a test's fixture, may look like a conflict. */
const MARKER_SIZES = 'git check-attr -z --stdin conflict-marker-size';

/** A file may have no more conflict markers than it has on the base or on the pushed branch. */
export const conflictMarkers: Guard = async (push) => {
  const { staging, checkout, heads, commit, remote } = push;
  const fork = (await mergeBase(staging.git, commit, heads.base)) ?? heads.base;
  let suspects = await withMoreMarkers(push, fork);
  if (remote && suspects.length > 0) {
    const sincePush = new Set(await withMoreMarkers(push, remote));
    suspects = suspects.filter((path) => sincePush.has(path));
  }
  if (suspects.length === 0) return undefined;

  const sizes = splitPaths(await checkout.run(MARKER_SIZES, { input: joinPaths(suspects) }));
  const paths = suspects.filter((_, index) => !(Number(sizes[3 * index + 2]) > 7));
  if (paths.length === 0) return undefined;
  return {
    problem: `There are conflict markers in ${listPaths(paths)}`,
    fix: 'resolve those conflicts, or give a file whose markers are meant the attribute conflict-marker-size=32',
  };
};

async function withMoreMarkers(push: Push, since: string): Promise<string[]> {
  const changes = await push.staging.diff(since, push.commit);
  const now = await countMarkers(push, changes, 'after');
  const marked = changes.filter(({ after }) => now.has(after));
  if (marked.length === 0) return [];
  const then = await countMarkers(push, changes, 'before');
  // A file that has only been moved brings its markers along.
  const isMoved = (after: string) => changes.some(({ before }) => before === after);
  const hasMore = ({ before, after }: Change) => (now.get(after) ?? 0) > (then.get(before) ?? 0);
  return marked.filter((each) => hasMore(each) && !isMoved(each.after)).map(({ path }) => path);
}

/** Counts the markers in each text file that has any, on one side of the changes. */
async function countMarkers(push: Push, changes: Change[], which: 'before' | 'after') {
  const files = [...new Set(changes.map((change) => change[which]).filter(isRegularFile))];
  const objects = files.map((side) => ({ id: side.slice(7), path: side }));
  const counts = new Map<string, number>();
  const binaries = new Set<string>();
  let [last, tail] = ['', ''];
  for await (const { object, bytes } of readObjects(push, objects)) {
    const side = object.path;
    if (bytes.includes(0)) binaries.add(side);
    if (binaries.has(side)) continue;
    const text = (side === last ? tail : '\n') + bytes.toString('latin1');
    const found = text.match(MARKER)?.length;
    if (found) counts.set(side, (counts.get(side) ?? 0) + found);
    [last, tail] = [side, text.slice(1 - MARKER_WITH_EDGES)];
  }
  for (const side of binaries) counts.delete(side);
  return counts;
}
