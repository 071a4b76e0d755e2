import type { CommitFiles, FileDiff } from '#contracts/release/v1/pull_request';
import type { Git } from '#git';

const MIB = 1024 * 1024;
/** Git treats a larger file as binary, and so spends neither time nor memory on it. */
const LARGEST_FILE = 4 * MIB;
const LARGEST_PATCH = MIB / 2;
const ALL_PATCHES = 3 * MIB;
/** More is read than is kept, so that a few omitted patches do not crowd out the rest. */
const MOST_READ = 16 * MIB;
/** Two such lists fit one response. */
const LONGEST_LIST = MIB;

const CHANGES: Record<string, string> = { A: 'added', D: 'deleted', R: 'renamed' };

interface Entry extends Omit<FileDiff, 'patch'> {
  blobs: string[];
  binary: boolean;
}

/** Every changed file is named. Patches are included in order, as far as the limits allow. */
export async function readDiff(git: Git, base: string, head: string): Promise<FileDiff[]> {
  const settings = ['-c', `core.bigFileThreshold=${LARGEST_FILE}`, '-c', 'core.quotePath=false'];
  const command = [...settings, 'diff-tree', '-r', '-M'];
  const diff = (...format: string[]) => [...command, ...format, base, head];
  const entries = parseEntries(await git.run(diff('-z', '--raw', '--numstat')));
  const large = await largeBlobs(git, entries);
  const text = await git.run(diff('--patch'), { cutAfter: MOST_READ });
  const patches = splitPatches(text);
  if (text.length >= MOST_READ - 1) patches.pop();

  let room = ALL_PATCHES;
  return entries.map(({ blobs, binary, ...file }, index) => {
    const omit = (omitted: string) => ({ ...file, patch: '', omitted });
    if (binary) return omit(blobs.some((blob) => large.has(blob)) ? 'too_large' : 'binary');
    const patch = patches[index] ?? '';
    const size = Buffer.byteLength(patch);
    if (!patch || size > Math.min(LARGEST_PATCH, room)) return omit('too_large');
    room -= size;
    return { ...file, patch };
  });
}

/** Git prints every file's raw record, then every file's counts, in the same order. */
function parseEntries(output: string): Entry[] {
  const fields = output.split('\0').reverse();
  const next = () => fields.pop() ?? '';
  const files = [];
  while (fields.at(-1)?.startsWith(':')) {
    const [, , oldBlob = '', newBlob = '', status = ''] = next().split(' ');
    const change = CHANGES[status.charAt(0)] ?? 'modified';
    const oldPath = change === 'renamed' ? next() : undefined;
    files.push({ change, oldPath, path: next(), blobs: [oldBlob, newBlob] });
  }
  return files.map((file) => {
    const [added, deleted] = next().split('\t');
    if (file.oldPath !== undefined) fields.length -= 2;
    const counts = { additions: Number(added) || 0, deletions: Number(deleted) || 0 };
    return { ...file, ...counts, binary: added === '-' };
  });
}

async function largeBlobs(git: Git, entries: Entry[]): Promise<Set<string>> {
  const input = entries.flatMap(({ binary, blobs }) => (binary ? blobs : [])).join('\n');
  const listed = await git.run(['cat-file', '--batch-check'], { input });
  const blobs = [...listed.matchAll(/^(\w+) blob (\d+)$/gm)];
  return new Set(blobs.flatMap(([, blob = '', size]) => (Number(size) > LARGEST_FILE ? blob : [])));
}

/** Returns one patch per file. Git prints two when a file becomes a link, or the reverse. */
function splitPatches(text: string): string[] {
  const patches: string[] = [];
  let lastHeader;
  for (const section of text.split(/\n(?=diff --git )/)) {
    const [header] = section.split('\n', 1);
    patches.push(`${header === lastHeader ? patches.pop() : ''}${section}\n`);
    lastHeader = header;
  }
  return patches;
}

/** Lists the files that a commit changed since `base`, and those that it has under `paths`. */
export async function listCommitFiles(
  git: Git,
  base: string,
  commit: string,
  paths: string[],
): Promise<CommitFiles> {
  const list = async (command: string, ...args: string[]) => {
    const format = ['--literal-pathspecs', command, '-r', '-z', '--name-only'];
    const names = await git.run([...format, ...args], { cutAfter: LONGEST_LIST });
    return names.split('\0').slice(0, -1);
  };
  return {
    changed: await list('diff-tree', '--merge-base', base, commit),
    present: await list('ls-tree', commit, '--', ...paths),
  };
}
