import { createServer } from 'node:http';
import { join } from 'node:path';
import express, { type NextFunction, type Request, type Response } from 'express';
import { listenOnLoopback } from '../network.js';
import { type FirstCommit, scratchFolder } from '../repository.js';
import { accessRoutes } from './routes/access.js';
import { createState, serve } from './api.js';
import { asyncMergeRoutes } from './routes/async-merge.js';
import { checkRoutes } from './routes/checks.js';
import { graphqlRoutes } from './routes/graphql.js';
import { pullRoutes } from './routes/pulls.js';
import { ApiError } from './api-error.js';
import { GitHubRepository } from './repository.js';
import { smartHttp } from './smart-http.js';

export type { GitHubRepository };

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
  const server = createServer(web);
  const state = createState(`http://127.0.0.1:${await listenOnLoopback(server)}`);
  const { url, repositories } = state;

  const github = Object.assign(state, {
    routes: ROUTES.map(([route]) => route),

    createRepository(
      fullName = 'acme/shop',
      { branch = 'main', files = { 'README.md': '# Test\n' } }: FirstCommit = {},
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
  });

  web.use((_request, _response, next) =>
    next(github.faults.down ? new ApiError(503, 'Service Unavailable') : undefined),
  );
  web.use('/api', express.json({ limit: '1mb', type: () => true }));
  for (const route of ROUTES) {
    const [method = '', path = ''] = route[0].split(' ');
    const root = path === '/graphql' ? '/api' : '/api/v3';
    const verb = method.toLowerCase() as 'get' | 'post' | 'put' | 'patch';
    web[verb](root + path.replace(/\{(\w+)\}/g, ':$1'), serve(github, route));
  }
  web.use('/api', (_request, _response, next) => next(new ApiError(404, 'Not Found')));
  web.get('/_logs/:id', (request, response) => {
    const runs = [...repositories.values()].flatMap(({ checkRuns }) => checkRuns);
    response.type('text').send(runs.find(({ id }) => id === Number(request.params.id))?.log);
  });
  web.all('/:owner/:repo/*rest', smartHttp(github));
  web.use((error: unknown, _request: Request, response: Response, next: NextFunction) =>
    error instanceof ApiError
      ? response.status(error.status).json({ message: error.message })
      : next(error),
  );
  return github;
}
