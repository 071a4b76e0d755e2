import type { Request, Response } from 'express';
import { createHash } from 'node:crypto';
import { Accounts, allows, type Grant, opens } from './accounts.js';
import { ApiError, found } from './api-error.js';
import type { GitHubRepository } from './repository.js';

type PathParameter =
  | 'owner'
  | 'repo'
  | 'ref'
  | 'username'
  | 'uuid'
  | `${'pull' | 'issue'}_number`
  | `${'installation' | 'review' | 'check_run' | 'job' | 'run' | 'deployment'}_id`;

/** What a route's handler is given. Only the parameters in the route's own path are set. */
export type Call<Body = never> = Record<PathParameter, string> & {
  github: GitHubState;
  repository: GitHubRepository;
  grant: Grant;
  query: Record<string, string | undefined>;
  body: Body;
  reply: (status: number) => void;
  header: (name: string, value: string) => void;
  page: <T>(list: T[]) => T[];
};

export type Route = [methodAndPath: string, permission: string, handler: (call: Call) => unknown];

interface RecordedRequest {
  route: string;
  params: object;
  query: object;
  body: unknown;
  status: number;
  reply: unknown;
}

export type GitHubState = ReturnType<typeof createState>;

export function createState(url: string) {
  const accounts = new Accounts();
  return {
    url,
    apiUrl: `${url}/api/v3`,
    accounts,
    /** A personal token with every permission. `accounts.addToken` makes tokens with fewer. */
    token: accounts.addToken(),
    app: accounts.app,
    repositories: new Map<string, GitHubRepository>(),
    /** Every API request with its reply. */
    requests: [] as RecordedRequest[],
    /** What counted against the rate limit, whoever asked: everything but a 304. */
    spent: { core: 0, graphql: 0 },
    rateLimit: { limit: 5000, reset: Math.ceil(Date.now() / 1000) + 3600 },
    faults: {
      /** The API and git answer 503. */
      down: false,
      /** The secondary rate limit is exceeded, and asks for this many seconds. */
      retryAfter: 0,
      /** The next request whose route matches, such as /^PUT .*merge/, acts and then answers 502. */
      afterActing: undefined as RegExp | undefined,
      /** Every request whose route matches gets this status, and does nothing. */
      refusing: undefined as { route: RegExp; status: number; message?: string } | undefined,
    },
  };
}

/**
 * Wraps a route's handler in what all routes share: credentials, permissions, the rate limit,
 * paging, ETags, injected faults and the list of requests.
 */
export const serve = (github: GitHubState, [route, permission, handler]: Route) =>
  async function (request: Request, response: Response) {
    const call = {
      ...request.params,
      github,
      query: request.query,
      body: request.body as unknown,
      reply: (status: number) => void response.status(status),
      header: (name: string, value: string) => void response.set(name, value),
      page: <T>(list: T[]) => page(github.url, request, response, list),
    } as Call;
    const resource = route.endsWith('/graphql') ? 'graphql' : 'core';
    let reply: unknown;
    try {
      if (permission === 'app') await github.accounts.identifyApp(request.headers.authorization);
      else call.grant = authorise(github, request, response, permission, resource);
      if (call.repo) call.repository = found(github.repositories.get(`${call.owner}/${call.repo}`));
      if (call.repo && call.grant) found(opens(call.grant, call.repo));
      const { refusing } = github.faults;
      if (refusing?.route.test(route))
        throw new ApiError(refusing.status, refusing.message ?? 'Refused');
      reply = handler(call);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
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
      response.status(502).json({ message: 'Server Error' });
    } else if (reply === undefined || status === 304) response.end();
    else response.type('json').end(JSON.stringify(reply));
  };

function authorise(
  { accounts, faults, rateLimit, spent }: GitHubState,
  request: Request,
  response: Response,
  permission: string,
  resource: 'core' | 'graphql',
) {
  const grant = accounts.identify(request.headers.authorization);
  if (faults.retryAfter) {
    response.set('retry-after', `${faults.retryAfter}`);
    throw new ApiError(403, 'You have exceeded a secondary rate limit. Please wait a few minutes.');
  }
  if (Date.now() >= rateLimit.reset * 1000) {
    Object.assign(spent, { core: 0, graphql: 0 });
    rateLimit.reset = Math.ceil(Date.now() / 1000) + 3600;
  }
  if (spent[resource] >= rateLimit.limit) throw new ApiError(403, 'API rate limit exceeded.');
  const [name = '', level] = permission.split('=');
  if (permission !== 'none' && !allows(grant, name, level)) {
    response.set('x-accepted-github-permissions', permission);
    const holder = grant.login.endsWith('[bot]') ? 'integration' : 'personal access token';
    throw new ApiError(403, `Resource not accessible by ${holder}`);
  }
  return grant;
}

function page<T>(origin: string, request: Request, response: Response, list: T[]) {
  const size = Math.min(Number(request.query.per_page ?? 30), 100);
  const number = Number(request.query.page ?? 1);
  if (list.length > number * size) {
    const next = new URL(request.originalUrl, origin);
    next.searchParams.set('page', String(number + 1));
    response.set('link', `<${next.href}>; rel="next"`);
  }
  return list.slice((number - 1) * size, number * size);
}
