import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { joinPaths, listPaths, splitPaths } from '../checkouts/change.js';
import { HeldBack } from '../repositories/held-back.js';
import { lfsObjectPath, uploadLfs, usesLfs } from '../repositories/lfs.js';
import { type NewObject, type ObjectPiece, type Push, readObjects } from './guards/guard.js';
import { findSecrets } from './guards/secrets.js';

/** The pointer format sets this limit. */
const LARGEST_POINTER = 1024;
const POINTER = /^version https:\/\/git-lfs[^]*^oid sha256:([0-9a-f]{64})$/m;

interface Pointer {
  object: NewObject;
  oid: string;
}

/** Uploads the content behind the LFS pointers that a push adds. That must come before the push. */
export async function uploadLfsObjects(push: Push): Promise<void> {
  const { checkout, staging, heads, commit } = push;
  const { mirror } = checkout.origin;
  if (!(await usesLfs(staging.git, commit))) return;
  const pointers = await findPointers(push);
  const copied: Pointer[] = [];
  const missing: Pointer[] = [];
  for (const pointer of pointers) {
    if (existsSync(lfsObjectPath(mirror.path, pointer.oid))) continue;
    ((await copyFromCheckout(push, pointer.oid)) ? copied : missing).push(pointer);
  }
  await refuseMissing(push, missing);
  const objection = copied.length > 0 && (await findSecrets(push, contentOf(push, copied)));
  if (objection) throw new HeldBack(objection);

  for (const oid of new Set(copied.map(({ oid }) => oid))) {
    const path = lfsObjectPath(mirror.path, oid);
    await mkdir(dirname(path), { recursive: true });
    await rename(lfsObjectPath(staging.path, oid), path);
  }
  const present = pointers.filter((pointer) => !missing.includes(pointer));
  await uploadLfs(mirror, [...new Set(present.map(({ oid }) => oid))], heads.base);
}

async function findPointers(push: Push): Promise<Pointer[]> {
  const input = push.objects.map(({ id }) => `${id}\n`).join('');
  const format = '--batch-check=%(objecttype) %(objectsize)';
  const lines = (await push.staging.git.run(['cat-file', format], { input })).split('\n');
  const small = push.objects.filter((_, index) => {
    const [type, size] = lines[index]?.split(' ') ?? [];
    return type === 'blob' && Number(size) < LARGEST_POINTER;
  });
  const texts = new Map<NewObject, string>();
  for await (const { object, bytes } of readObjects(push, small)) {
    texts.set(object, (texts.get(object) ?? '') + bytes.toString('latin1'));
  }
  return [...texts].flatMap(([object, text]) => {
    const oid = text.startsWith('version ') && POINTER.exec(text)?.[1];
    return oid ? [{ object, oid }] : [];
  });
}

/** Copies an object from the checkout, and keeps it only if its hash matches its name. */
async function copyFromCheckout({ checkout, staging }: Push, oid: string): Promise<boolean> {
  const path = lfsObjectPath(staging.path, oid);
  await mkdir(dirname(path), { recursive: true });
  const hash = createHash('sha256');
  if (await checkout.copyOut(lfsObjectPath('.git', oid), path)) {
    await pipeline(createReadStream(path), hash);
    if (hash.digest('hex') === oid) return true;
  }
  await rm(path, { force: true });
  return false;
}

/**
 * A pointer needs no content if the repository has it already, as after a cherry-pick. Nor does a
 * file that only looks like one, such as a test's fixture.
 */
async function refuseMissing({ checkout }: Push, missing: Pointer[]): Promise<void> {
  if (missing.length === 0) return;
  const input = missing.map(({ object }) => `${object.id}\n`).join('');
  const listed = await checkout.origin.mirror.git.run(['cat-file', '--batch-check'], { input });
  const isNew = listed.split('\n').map((line) => line.endsWith(' missing'));
  const all = missing.filter((_, index) => isNew[index]).map(({ object }) => object.path);
  const filters = await checkout.run('git check-attr -z --stdin filter', { input: joinPaths(all) });
  const values = splitPaths(filters);
  const paths = all.filter((_, index) => values[3 * index + 2] === 'lfs');
  if (paths.length === 0) return;
  throw new HeldBack({
    problem: `The Git LFS content of ${listPaths(paths)} is missing from the worktree's .git/lfs`,
    fix: 'write those files again and commit them',
    mayBeHistory: true,
    paths,
  });
}

async function* contentOf({ staging }: Push, pointers: Pointer[]): AsyncIterable<ObjectPiece> {
  for (const { object, oid } of pointers) {
    for await (const bytes of createReadStream(lfsObjectPath(staging.path, oid))) {
      yield { object, bytes: bytes as Buffer };
    }
  }
}
