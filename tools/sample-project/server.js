import { createServer } from 'node:http';
import { renderPage } from './page.js';

const server = createServer(async (request, response) => {
  if (request.url.split('?')[0] !== '/') {
    response.writeHead(404, { 'content-type': 'text/plain' }).end('No train goes there.\n');
    return;
  }
  const page = await renderPage(new Date());
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
});

server.listen(Number(process.env.PORT || 3000), '127.0.0.1', () => {
  console.log(`Little Station is open at http://127.0.0.1:${server.address().port}`);
});
