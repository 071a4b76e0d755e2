import { jest } from '@jest/globals';
import { startGitea, until } from '#testing';
import { GiteaForge } from '../src/forges/gitea/gitea-forge.js';
import { forgeContract } from './forge-contract.js';
import { createGiteaRepository, failNextJob, giteaDriver } from './gitea-driver.js';

// On Arm, Gitea runs in an emulator.
jest.setTimeout(300_000);

let gitea;

beforeAll(async () => {
  gitea = await startGitea();
  await gitea.addUser('yardmaster');
});

afterAll(() => gitea?.close());

describe('the contract', () => forgeContract(() => giteaDriver(gitea), { hosted: true }));

test("a failed Actions job gives its log's end to the repository's owner, and a summary to others", async () => {
  const { path, url, token } = await createGiteaRepository(gitea, 'built');
  const workflow =
    'name: CI\non: push\njobs:\n  unit:\n    runs-on: any\n    steps:\n      - run: npm test\n';
  const { commit } = await gitea.as('owner')('POST', `${path}/contents/.gitea/workflows/ci.yml`, {
    content: btoa(workflow),
  });
  await failNextJob(gitea, path, [
    'The first line',
    ...Array(200).fill('é'.repeat(100)),
    'not ok 7',
  ]);

  const forgeWith = (token) => new GiteaForge({ kind: 'gitea', url, credential: { token } });
  const check = await until(async () =>
    (await forgeWith(token).listChecks(commit.sha)).find(({ state }) => state === 'failed'),
  );
  expect(check.url).toMatch(`${gitea.url}/owner/built/actions/`);
  expect(await forgeWith(token).readLog(check)).toBe(`${check.summary}\n${check.url}`);

  const log = await forgeWith(await gitea.token('owner', ['write:repository'])).readLog(check);
  expect(log).toMatch(/not ok 7\n$/);
  expect(Buffer.byteLength(log)).toBeLessThanOrEqual(16 * 1024);
});
