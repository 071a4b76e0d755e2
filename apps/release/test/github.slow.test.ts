import { startGitHub } from '#testing';
import { forgeContract } from './forge-contract.js';
import { githubCases } from './github-cases.js';
import { loadDescriptions } from './github-description.js';
import { appCredential, githubDriver } from './github-driver.js';

let github, problems;

beforeAll(async () => {
  problems = await loadDescriptions();
  github = await startGitHub();
}, 600_000);

afterAll(() => github?.close());

describe('the contract, as an app and with background merges', () =>
  forgeContract(
    async () => githubDriver(github, { credential: appCredential(github), asyncMerge: true }),
    { hosted: true },
  ));

describe('GitHub', () => githubCases(() => github));

describe("GitHub's descriptions of its APIs", () => {
  test('agree with every request above, and with every REST reply', () => {
    expect([...new Set(github.requests.flatMap(problems))]).toEqual([]);
    const answered = github.requests.filter(({ status }) => status < 400);
    expect(new Set(answered.map(({ route }) => route))).toEqual(new Set(github.routes));
  });

  const merge = {
    route: 'PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge',
    query: {},
    status: 200,
  };
  test.each([
    { ...merge, body: { merge_method: 'octopus' } },
    { ...merge, body: { head_sha: 'abc' } },
    { ...merge, query: { force: 'true' } },
    { ...merge, reply: { merged: 'yes' } },
    { ...merge, reply: { invented: true } },
    { ...merge, status: 201 },
    { route: 'POST /graphql', body: { query: '{ viewer { invented } }' } },
  ])('do not agree with %j', (request) => expect(problems(request)).toHaveLength(1));
});
