import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { until } from '#testing';
import { GiteaForge } from '../src/forges/gitea/gitea-forge.js';
import type { HostedDriver } from './forge-contract.js';

const PATIENCE_MS = 120_000;

/** A private repository, with a token that has no more rights than the manual asks for. */
export async function createGiteaRepository(gitea, name) {
  const owner = gitea.as('owner');
  const path = `/repos/owner/${name}`;
  await owner('POST', '/user/repos', {
    name,
    private: true,
    auto_init: true,
    default_branch: 'main',
  });
  await owner('PUT', `${path}/collaborators/yardmaster`, { permission: 'write' });
  const token = await gitea.token('yardmaster', ['write:repository']);
  return { path, token, url: `${gitea.url}/owner/${name}.git` };
}

export async function giteaDriver(gitea): Promise<HostedDriver> {
  const owner = gitea.as('owner');
  const { path, token, url } = await createGiteaRepository(gitea, 'shop');
  await owner('PATCH', path, { default_delete_branch_after_merge: true });
  for (const [user, permission] of Object.entries({ writer: 'write', reader: 'read' })) {
    await gitea.addUser(user);
    await owner('PUT', `${path}/collaborators/${user}`, { permission });
  }

  const secret = 'shared with Gitea';
  const deliveries = [];
  const receiver = createServer(async (request, response) => {
    deliveries.push({ headers: request.headers, body: await buffer(request), secret });
    response.end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  await owner('POST', `${path}/hooks`, {
    type: 'gitea',
    active: true,
    events: ['status'],
    config: { url: `http://127.0.0.1:${receiver.address().port}/`, content_type: 'json', secret },
  });

  const usual = {
    kind: 'gitea',
    url,
    credential: { token },
    mergeMethod: 'merge',
    expectedChecks: [],
  };
  return {
    forge: (settings) => new GiteaForge({ ...usual, ...settings }),
    readOnly: { token: await gitea.token('yardmaster', ['read:repository']) },
    pageSize: (await owner('GET', '/settings/api')).max_response_items,
    protect: (rule_name) =>
      owner('POST', `${path}/branch_protections`, { rule_name, required_approvals: 1 }),
    setStatus: (commit, { name, state, summary }) =>
      owner('POST', `${path}/statuses/${commit}`, { context: name, state, description: summary }),
    review: (number, { by, approves, text, lineComment }) =>
      gitea.as(by)('POST', `${path}/pulls/${number}/reviews`, {
        event: approves ? 'APPROVED' : 'REQUEST_CHANGES',
        body: text,
        comments: lineComment && [{ path: 'work.txt', new_position: 1, body: lineComment }],
      }),
    merge: (number) =>
      until(async () => {
        await owner('POST', `${path}/pulls/${number}/merge`, {
          Do: 'squash',
          delete_branch_after_merge: false,
        });
        return true;
      }, PATIENCE_MS),
    close: (number) => owner('PATCH', `${path}/pulls/${number}`, { state: 'closed' }),
    async page(number) {
      const { title, body } = await owner('GET', `${path}/pulls/${number}`);
      const reviews = await owner('GET', `${path}/pulls/${number}/reviews`);
      return { title, description: body, comments: reviews.map((review) => review.body) };
    },
    webhook: (commit) =>
      until(() => deliveries.find(({ body }) => JSON.parse(body).sha === commit), PATIENCE_MS),
    stop: async () => receiver.close().closeAllConnections(),
  };
}

/** Plays a runner of Gitea Actions, which takes one job and fails it with this log. */
export async function failNextJob(gitea, path, lines) {
  const call = async (method, request, headers = {}) => {
    const response = await fetch(`${gitea.url}/api/actions/runner.v1.RunnerService/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(request),
    });
    if (!response.ok) throw new Error(`${method}: ${await response.text()}`);
    return response.json();
  };
  const { token } = await gitea.as('owner')('POST', `${path}/actions/runners/registration-token`);
  const { runner } = await call('Register', { name: 'played', token, labels: ['any'] });
  const headers = { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token };
  const { id } = await until(async () => (await call('FetchTask', {}, headers)).task, PATIENCE_MS);
  const rows = lines.map((content) => ({ time: new Date(), content }));
  await call('UpdateLog', { taskId: id, rows, noMore: true }, headers);
  await call(
    'UpdateTask',
    { state: { id, result: 'RESULT_FAILURE', stoppedAt: new Date() } },
    headers,
  );
}
