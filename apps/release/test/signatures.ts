import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';

/** A new key from the real ssh-keygen. */
export async function makeKey(folder, ...options) {
  const file = join(folder, 'key');
  await execa('ssh-keygen', ['-q', '-N', '', '-C', '', '-f', file, ...options]);
  const read = async (path) => (await readFile(path, 'utf8')).trim();
  return { file, signingKey: await read(file), publicKey: await read(`${file}.pub`) };
}

/** Throws unless git finds each commit signed by this key. */
export async function verifyCommits(git, publicKey, commits) {
  const signers = join(git.folder, 'allowed-signers');
  await writeFile(signers, `* ${publicKey}\n`);
  await git.run(['-c', `gpg.ssh.allowedSignersFile=${signers}`, 'verify-commit', ...commits]);
}
