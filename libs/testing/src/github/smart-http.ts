import type { Request, Response } from 'express';
import { spawn } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import type { GitHubState } from './api.js';
import { allows, opens } from './accounts.js';
import { found, ApiError } from './api-error.js';

/** Serves git through its own backend, to the same credentials as the API. */
export const smartHttp =
  ({ accounts, repositories }: GitHubState) =>
  async (request: Request<{ owner: string; repo: string; rest: string[] }>, response: Response) => {
    const { owner, repo, rest } = request.params;
    response.set('www-authenticate', 'Basic realm="GitHub"');
    const grant = accounts.identify(request.headers.authorization);
    const name = repo.replace(/\.git$/, '');
    const repository = found(opens(grant, name) && repositories.get(`${owner}/${name}`));
    const pushing = request.url.includes('git-receive-pack');
    if (!allows(grant, 'contents', pushing ? 'write' : 'read')) {
      throw new ApiError(403, 'Write access to repository not granted.');
    }
    const backend = spawn('git', ['http-backend'], {
      stdio: ['pipe', 'pipe', 'ignore'],
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: repository.bare.folder,
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: request.get('git-protocol'),
        REMOTE_USER: grant.login,
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
        PATH_INFO: `/${rest.join('/')}`,
        QUERY_STRING: request.url.split('?')[1],
      },
    });
    request.pipe(backend.stdin).on('error', () => response.destroy());
    const answer = await buffer(backend.stdout);
    if (pushing && request.method === 'POST') repository.noticePush();
    const end = answer.indexOf('\r\n\r\n');
    const headers = answer.subarray(0, end).toString().split('\r\n');
    response.writeHead(
      200,
      Object.fromEntries(headers.map((line) => line.split(': ') as [string, string])),
    );
    response.end(answer.subarray(end + 4));
  };
