import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { Git, GitError } from '#git';
import { completing, LACKS_OBJECTS } from './failures.js';
import { badRepository } from './location.js';

/** A server says what it lacks before it sends any file, so the clone need not be waited for. */
const PROBE_MS = 5000;

const shallow = (url: string) =>
  badRepository(
    `${url} is a shallow clone, from which runners cannot fetch the whole history; run \`git fetch --unshallow\` in it.`,
  );

const partial = (url: string, remote = 'origin') =>
  badRepository(
    `${url} is a partial clone, which cannot hand out the files that it has not downloaded; ${completing(remote)}.`,
  );

/** Refuses a plain git repository that cannot hand out all of its history. */
export function requireFullHistory(url: string): Promise<void> {
  return isAbsolute(url) ? inspectFolder(new Git(url)) : probe(url);
}

async function inspectFolder(git: Git): Promise<void> {
  const isShallow = await git.run(['rev-parse', '--is-shallow-repository']);
  if (isShallow === 'true') throw shallow(git.folder);

  const settings = await git.run(['config', '--local', '--list']);
  const remoteWith = (key: string) =>
    new RegExp(`^remote\\.(.+)\\.${key}`, 'm').exec(settings)?.[1];
  // With the filter still set, its next fetch would leave files out again.
  const filtered = remoteWith('partialclonefilter=');
  if (filtered) throw partial(git.folder, filtered);
  const promisor = remoteWith('promisor=true');
  const missing = ['rev-list', '--branches', '--objects', '--quiet', '--missing=print'];
  if (promisor && (await git.run(missing, { cutAfter: 100 }))) throw partial(git.folder, promisor);
}

async function probe(url: string): Promise<void> {
  const git = new Git(await mkdtemp(join(tmpdir(), 'yardmaster-probe-')));
  try {
    const clone = ['clone', '--bare', '--reject-shallow', '--template=', '--', url, '.'];
    await git.run(clone, { timeoutMs: PROBE_MS });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.stderr.includes('source repository is shallow')) throw shallow(url);
    if (LACKS_OBJECTS.test(error.stderr)) throw partial(url);
  } finally {
    await rm(git.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
