// Stands in for a hosting service: keeps the pages that are deployed to it, and serves the latest.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const pages = new Map();

const server = createServer(async (request, response) => {
  const version = request.url.slice(1);
  if (request.method === 'PUT') pages.set(version, await text(request));
  if (request.method === 'DELETE') pages.delete(version);
  const [live, page] = [...pages].at(-1) ?? ['none', 'Nothing is deployed.'];
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'x-version': live });
  response.end(page);
});

server.listen(Number(process.env.PORT || 3100), '127.0.0.1', () => {
  console.log(`Production is at http://127.0.0.1:${server.address().port}`);
});
