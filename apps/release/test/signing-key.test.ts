import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFAULT_COMMITTER, writeCommit } from '#git';
import { createRepository, scratchFolder } from '#testing';
import { parseIdentity } from '../src/signing/commit-identity.js';
import { SigningKey } from '../src/signing/signing-key.js';
import { makeKey, verifyCommits } from './signatures.js';

let scratch, git;
beforeAll(async () => {
  scratch = await scratchFolder();
  git = await createRepository(scratch.path);
});
afterAll(() => scratch.remove());

const keyOf = async (options) =>
  makeKey(await mkdtemp(join(scratch.path, 'k')), ...options.split(' '));

it.each([
  '-t ed25519',
  '-t rsa -b 2048',
  '-t rsa -b 2048 -m PEM',
  '-t ecdsa -b 256',
  '-t ecdsa -b 384',
  '-t ecdsa -b 521',
])('signs so that git verifies it, with a key of ssh-keygen %s', async (options) => {
  const { signingKey, publicKey } = await keyOf(options);
  const pasted = `\uFEFF${signingKey.replaceAll('\n', '\r\n')}\r\n`;
  const key = SigningKey.fromPem(SigningKey.read(pasted).toPem());
  expect(key.publicKey).toBe(publicKey);

  const committer = { ...DEFAULT_COMMITTER, sign: async (text) => key.sign(text) };
  const commit = await writeCommit(git, committer, { tree: 'HEAD', parents: [], message: 'Grüße' });
  await verifyCommits(git, publicKey, [commit]);
  await expect(verifyCommits(git, SigningKey.generate().publicKey, [commit])).rejects.toThrow();
});

it('says what is wrong with a key that it cannot use', async () => {
  for (const options of ['-t ed25519 -N secret', '-t ecdsa -m PEM -N secret']) {
    const { signingKey } = await keyOf(options);
    expect(() => SigningKey.read(signingKey)).toThrow(/has a passphrase.*; take it off/);
  }
  const { signingKey, publicKey } = await keyOf('-t ed25519');
  for (const text of [publicKey, signingKey.replace(/.*\n.*\n(?=-----END)/, ''), 'key']) {
    expect(() => SigningKey.read(text)).toThrow(/not an SSH private key.*; give the whole file/);
  }
});

it.each([
  [' Shop Bot <bot@example.com>\r\n', 'Shop Bot'],
  ['"Bot, Shop"<bot@example.com>', 'Bot, Shop'],
  ['机器人 <bot@example.com>', '机器人'],
  ['bot@example.com', undefined],
  ['<bot@example.com>', undefined],
  ['Bot <bot>', undefined],
  ['Bot\ngpgsig x <bot@example.com>', undefined],
  ['Bot <a@example.com> <bot@example.com>', undefined],
])('reads the name in the identity %j as %j', (text, name) => {
  expect(parseIdentity(text)).toEqual(name && { name, email: 'bot@example.com' });
});
