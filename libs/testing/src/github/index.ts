import { once } from 'node:events';
import { join } from 'node:path';
import express from 'express';
import { scratchFolder } from '../repository.js';
import { accessRoutes } from './access.routes.js';
import { Accounts } from './accounts.js';
import { serve } from './api.js';
import { asyncMergeRoutes } from './async-merge.routes.js';
import { checkRoutes } from './check.routes.js';
import { graphqlRoutes } from './graphql.routes.js';
import { pullRoutes } from './pull.routes.js';
import { Refused } from './refusal.js';
import { GitHubRepository } from './repository.js';
import { smartHttp } from './smart-http.js';

const ROUTES = [
  ...accessRoutes,
  ...pullRoutes,
  ...asyncMergeRoutes,
  ...checkRoutes,
  ...graphqlRoutes,
];

/** A double of GitHub Enterprise Server on loopback, over real bare repositories. */
export async function startGitHub() {
  const scratch = await scratchFolder();
  const web = express().set('etag', false);
  const server = web.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const accounts = new Accounts();
  const repositories = new Map<string, GitHubRepository>();

  const github = {
    url,
    apiUrl: `${url}/api/v3`,
    accounts,
    /** A personal token with every permission. `accounts.addToken` makes lesser ones. */
    token: accounts.addToken(),
    app: accounts.app,
    repositories,
    routes: ROUTES.map(([route]) => route),
    /** Every API request with its reply. */
    requests: [],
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

    createRepository(
      fullName = 'acme/shop',
      { branch = 'main', files = { 'README.md': '# Test\n' } as Record<string, string> } = {},
    ) {
      const repository = new GitHubRepository(join(scratch.path, fullName), url, fullName, branch);
      repository.commit(branch, files, { message: 'Start' });
      repositories.set(fullName, repository);
      return repository;
    },

    async close() {
      server.close().closeAllConnections();
      await scratch.remove();
    },
  };

  web.use((_request, _response, next) =>
    next(github.faults.down ? new Refused(503, 'Service Unavailable') : undefined),
  );
  web.use('/api', express.json({ limit: '1mb', type: () => true }));
  for (const route of ROUTES) {
    const [method, path] = route[0].split(' ');
    const root = path === '/graphql' ? '/api' : '/api/v3';
    web[method.toLowerCase()](root + path.replace(/\{(\w+)\}/g, ':$1'), serve(github, route));
  }
  web.use('/api', (_request, _response, next) => next(new Refused(404, 'Not Found')));
  web.get('/_logs/:id', (request, response) => {
    const runs = [...repositories.values()].flatMap(({ checkRuns }) => checkRuns);
    response.type('text').send(runs.find(({ id }) => id === Number(request.params.id)).log);
  });
  web.all('/:owner/:repo/*rest', smartHttp(accounts, repositories));
  web.use((error, _request, response, next) =>
    error instanceof Refused
      ? response.status(error.status).json({ message: error.message })
      : next(error),
  );
  return github;
}
