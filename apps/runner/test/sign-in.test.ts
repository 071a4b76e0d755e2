import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scratchFolder } from '#testing';
import { SignIn } from '../src/programs/sign-in.js';

test("a sign-in file's tokens are to be masked, as they stand at the start of each round", async () => {
  const scratch = await scratchFolder();
  const path = join(scratch.path, 'sign-in.json');
  const signIn = new SignIn([], 'Not signed in.', path);
  for (const age of ['first', 'renewed']) {
    const [accessToken, refreshToken] = ['a', 'r'].map((fill) => `${age}-${fill.repeat(40)}`);
    const oauth = { accessToken, refreshToken, scopes: ['user:inference'] };
    await writeFile(path, JSON.stringify({ oauth }, null, 2));
    expect(signIn.environment([])).toEqual({ env: {}, secrets: [accessToken, refreshToken] });
  }
  await scratch.remove();
});
