import { createHash } from 'node:crypto';
import { allows, opens } from './accounts.js';
import { found, Refused } from './refusal.js';

/**
 * Makes a handler for one route, with what all have in common: credentials, permissions, the rate
 * limit, paging, ETags, faults and the record. A route is `[method and path, permission, answer]`.
 */
export const serve = (github, [route, permission, answer]) =>
  async function (request, response) {
    const call = {
      ...request.params,
      github,
      query: request.query,
      body: request.body,
      reply: (status: number) => response.status(status),
      header: (name: string, value: string) => response.set(name, value),
      page: (list: unknown[]) => page(github.url, request, response, list),
    };
    const resource = route.endsWith('/graphql') ? 'graphql' : 'core';
    let reply;
    try {
      call.grant = await admit(github, request, response, permission, resource);
      if (call.repo) call.repository = found(github.repositories.get(`${call.owner}/${call.repo}`));
      if (call.repo && call.grant) found(opens(call.grant, call.repo));
      const { refusing } = github.faults;
      if (refusing?.route.test(route))
        throw new Refused(refusing.status, refusing.message ?? 'Refused');
      reply = answer(call);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      response.status(error.status);
      reply = {
        message: error.message,
        errors: error.errors,
        documentation_url: `${github.url}/docs`,
      };
    }
    if (request.method === 'GET' && response.statusCode === 200) {
      const etag = `W/"${createHash('sha1').update(JSON.stringify(reply)).digest('hex')}"`;
      response.set('etag', etag);
      if (request.headers['if-none-match'] === etag) response.status(304);
    }
    const status = response.statusCode;
    if (call.grant && status !== 304) github.spent[resource]++;
    response.set({
      'x-ratelimit-resource': resource,
      'x-ratelimit-limit': github.rateLimit.limit,
      'x-ratelimit-used': github.spent[resource],
      'x-ratelimit-remaining': Math.max(0, github.rateLimit.limit - github.spent[resource]),
      'x-ratelimit-reset': github.rateLimit.reset,
    });
    github.requests.push({
      route,
      params: { ...request.params },
      query: call.query,
      body: call.body,
      status,
      reply,
    });
    if (status < 300 && github.faults.afterActing?.test(route)) {
      github.faults.afterActing = undefined;
      return response.status(502).json({ message: 'Server Error' });
    }
    if (reply === undefined || status === 304) response.end();
    else response.type('json').end(JSON.stringify(reply));
  };

async function admit(
  { accounts, faults, rateLimit, spent },
  request,
  response,
  permission,
  resource,
) {
  if (permission === 'app') return accounts.identifyApp(request.headers.authorization);
  const grant = accounts.identify(request.headers.authorization);
  if (faults.retryAfter) {
    response.set('retry-after', faults.retryAfter);
    throw new Refused(403, 'You have exceeded a secondary rate limit. Please wait a few minutes.');
  }
  if (Date.now() >= rateLimit.reset * 1000) {
    Object.assign(spent, { core: 0, graphql: 0 });
    rateLimit.reset = Math.ceil(Date.now() / 1000) + 3600;
  }
  if (spent[resource] >= rateLimit.limit) throw new Refused(403, 'API rate limit exceeded.');
  const [name, level] = permission.split('=');
  if (permission !== 'none' && !allows(grant, name, level)) {
    response.set('x-accepted-github-permissions', permission);
    const holder = grant.login.endsWith('[bot]') ? 'integration' : 'personal access token';
    throw new Refused(403, `Resource not accessible by ${holder}`);
  }
  return grant;
}

function page(origin: string, request, response, list: unknown[]) {
  const size = Math.min(Number(request.query.per_page ?? 30), 100);
  const number = Number(request.query.page ?? 1);
  if (list.length > number * size) {
    const next = new URL(request.originalUrl, origin);
    next.searchParams.set('page', String(number + 1));
    response.set('link', `<${next}>; rel="next"`);
  }
  return list.slice((number - 1) * size, number * size);
}
