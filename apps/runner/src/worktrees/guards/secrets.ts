import type { Match, SecretScanner } from '#secret-scan';
import { listPaths } from '../../checkouts/change.js';
import type { Objection } from '../../repositories/held-back.js';
import { type Guard, type NewObject, type ObjectPiece, type Push, readObjects } from './guard.js';

/** No file, file name or message may hold the value of a project's secret or of a model key. */
export const secrets: Guard = (push) => findSecrets(push, readObjects(push, push.objects));

export async function findSecrets(
  push: Push,
  pieces: AsyncIterable<ObjectPiece>,
): Promise<Objection | undefined> {
  const scanner = await push.checkout.origin.secretScanner();
  if (scanner.isEmpty) return undefined;
  const names = new Set<string>();
  const paths = new Set<string>();
  for (const [value, { name, objects }] of await matchesIn(scanner, pieces)) {
    if (await isOnBase(push, value)) continue;
    names.add(name);
    for (const { path } of objects) paths.add(path);
  }
  if (names.size === 0) return undefined;
  const files = [...paths].filter(Boolean);
  const where = files.length > 0 ? listPaths(files) : "a commit's message or a file's name";
  return {
    problem: scanner.mask(
      `The value of ${listPaths([...names])} is in ${where}, and is never pushed`,
    ),
    fix: 'take that value out of the files and the commits, and read it from the environment instead',
    needsPerson: true,
    mayBeHistory: true,
    paths: files,
  };
}

async function matchesIn(scanner: SecretScanner, pieces: AsyncIterable<ObjectPiece>) {
  const found = new Map<string, { name: string; objects: Set<NewObject> }>();
  let current: { object: NewObject; scan: (bytes: Buffer) => Match[] } | undefined;
  for await (const { object, bytes } of pieces) {
    if (current?.object !== object) current = { object, scan: scanner.stream() };
    for (const { name, value } of current.scan(bytes)) {
      found.set(value, { name, objects: (found.get(value)?.objects ?? new Set()).add(object) });
    }
  }
  return found;
}

/**
 * A value that the base branch shows already, such as a test database's password, is no secret
 * from the repository. Holding it back would only bar every change to those files.
 */
async function isOnBase({ staging, heads }: Push, value: string): Promise<boolean> {
  if (value.includes('\n')) return false;
  return staging.git.test(['grep', '-q', '-F', '-f', '-', heads.base], { input: value });
}
