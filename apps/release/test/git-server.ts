import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** Serves a repository over HTTP on loopback, with git's own backend. It can be made to hang. */
export async function serveGit(folder) {
  const control = { hangs: false, hung: 0 };
  const server = createServer(async (request, response) => {
    if (control.hangs) return void control.hung++;
    const { pathname, search } = new URL(request.url, 'http://127.0.0.1');
    const backend = spawn('git', ['http-backend'], {
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: folder,
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: request.headers['git-protocol'],
        REMOTE_USER: 'test',
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
      },
    });
    request.pipe(backend.stdin);
    const answer = await buffer(backend.stdout);
    const end = answer.indexOf('\r\n\r\n');
    const headers = answer.subarray(0, end).toString().split('\r\n');
    response.writeHead(
      200,
      headers.flatMap((line) => line.split(': ')),
    );
    response.end(answer.subarray(end + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(control, {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => void server.close().closeAllConnections(),
  });
}
