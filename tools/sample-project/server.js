import { createServer } from 'node:http';
import { renderPage } from './page.js';
import { renderSignIn, signIn, visitorOf } from './sign-in.js';

const HTML = { 'content-type': 'text/html; charset=utf-8' };

const server = createServer(async (request, response) => {
  const [path] = request.url.split('?');
  if (path === '/') {
    const visitor = visitorOf(request);
    const account = visitor ? `Signed in as ${visitor}` : '<a href="/sign-in">Sign in</a>';
    response.writeHead(200, HTML).end(await renderPage(new Date(), account));
  } else if (path === '/sign-in') {
    const sent = request.method === 'POST';
    const cookie = sent && (await signIn(request));
    if (cookie) response.writeHead(303, { location: '/', 'set-cookie': cookie }).end();
    else response.writeHead(sent ? 403 : 200, HTML).end(await renderSignIn(sent));
  } else {
    response.writeHead(404, { 'content-type': 'text/plain' }).end('No train goes there.\n');
  }
});

server.listen(Number(process.env.PORT || 3000), '127.0.0.1', () => {
  console.log(`Little Station is open at http://127.0.0.1:${server.address().port}`);
});
