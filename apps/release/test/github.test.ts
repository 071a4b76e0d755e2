import { startGitHub } from '#testing';
import { addressOf } from '../src/forges/github/api.js';
import { Client } from '../src/forges/github/client.js';
import { openPull } from '../src/forges/github/pulls.js';
import { forgeContract } from './forge-contract.js';
import { githubCases } from './github-cases.js';
import { githubDriver } from './github-driver.js';

let github;

beforeAll(async () => {
  github = await startGitHub();
});

afterAll(() => github.close());

describe('the contract', () => forgeContract(async () => githubDriver(github), { hosted: true }));

describe('GitHub', () => githubCases(() => github));

test.each([
  ['https://github.com/acme/shop.js.git', 'https://api.github.com'],
  ['https://acme.ghe.com/acme/shop.js', 'https://api.acme.ghe.com'],
  ['https://git.example:8443/acme/shop.js/', 'https://git.example:8443/api/v3'],
])('the API of %s is at %s', (url, apiUrl) => {
  expect(addressOf({ url })).toMatchObject({
    apiUrl,
    repository: { owner: 'acme', repo: 'shop.js' },
  });
});

test("throttled as for GitHub's own service, a rate limit is still reported and not waited out", async () => {
  const { repository } = githubDriver(github);
  repository.commit('work', { 'work.txt': 'Work\n' });
  const client = new Client(
    { ...addressOf({ url: repository.url }), cloud: true },
    { token: github.token },
  );
  const open = () =>
    openPull(client, 'work', { title: 'Work', description: '', base: 'main', draft: true });
  expect(await open()).toMatchObject({ number: 1 });
  github.faults.retryAfter = 3600;
  await expect(open()).rejects.toMatchObject({ kind: 'rate_limit' });
  github.faults.retryAfter = 0;
});

test('an hour of polling 500 open pull requests stays within the rate limit', async () => {
  const { repository, forge: makeForge } = githubDriver(github);
  const forge = makeForge();
  repository.commit('work', { 'work.txt': 'Work\n' });
  const first = repository.open({ head: 'work' });
  for (let number = 2; number <= 500; number++) {
    repository.pulls.push({
      ...first,
      number,
      head: `work-${number}`,
      headSha: `${number}`.padStart(40, '0'),
    });
  }
  /** The most that a poll could ask. */
  async function poll() {
    const before = github.spent.core;
    const pulls = await forge.listOpenPulls();
    expect(pulls).toHaveLength(500);
    const checks = [];
    for (let start = 0; start < pulls.length; start += 50) {
      await Promise.all(
        pulls.slice(start, start + 50).map(async ({ number, head }) => {
          checks.push(...(await forge.listChecks(head)));
          await forge.changesRequested(number);
        }),
      );
    }
    return { checks, cost: github.spent.core - before };
  }

  const cold = await poll();
  repository.check(first.headSha, { name: 'test', conclusion: 'failure' });
  const warm = await poll();
  expect(warm.checks).toMatchObject([{ state: 'failed' }]);
  // The check that changed, and the last page of the list, which is full.
  expect([cold.cost, warm.cost]).toEqual([1505, 2]);
  expect(cold.cost + 120 * warm.cost).toBeLessThan(github.rateLimit.limit);
});
