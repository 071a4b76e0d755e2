// A small app to record. It sends a strict content policy, which masking must not depend on.
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';

const STYLE = `
  body { font: 22px "Liberation Sans", sans-serif; margin: 0; color: #111 }
  nav { background: #eef2ff; padding: 14px 32px } nav a { margin-right: 24px }
  main { padding: 0 32px } p { margin: 8px 0 } h1 { margin: 16px 0 }
  input, select, button, textarea { font: inherit; padding: 4px 10px }
  #list { height: 90px; overflow: auto } #tall { height: 1500px }
  #pseudo::after { content: attr(data-text) }`;

const SCRIPT = `
  const $ = (id) => document.getElementById(id);
  const say = (text) => ($('said').textContent = text);
  if ($('add')) {
    $('add').onclick = () => {
      $('list').insertAdjacentHTML('beforeend', '<li>' + $('name').value + ' on ' + $('plan').value);
      $('empty').hidden = true;
    };
    $('add').onmouseenter = () => say('hovered');
    $('name').addEventListener('keydown', (event) => event.key === 'Enter' && $('add').click());
    addEventListener('keydown', (event) => event.ctrlKey && event.key === 'k' && say('palette'));
    onscroll = () => say(scrollY > 0 ? 'page scrolled' : 'page at top');
    $('list').onscroll = () => say('list scrolled');
    setTimeout(() => window.demoflow.ready('customers'), 100);
  }
  if ($('token')) {
    const shadow = $('host').attachShadow({ mode: 'closed' });
    $('token').oninput = ({ target: { value } }) => {
      say('Hello ' + value);
      $('split').innerHTML = '<b>' + value.slice(0, 5) + '</b>' + value.slice(5).toUpperCase();
      shadow.textContent = $('copy').value = $('hint').placeholder = value;
      $('pseudo').dataset.text = $('choice').options[0].text = value;
      $('frame').src = '/echo?text=' + encodeURIComponent(value);
      Object.assign($('canvas').getContext('2d'), { font: '22px sans-serif' }).fillText(value, 0, 22);
      fetch('/log?text=' + encodeURIComponent(value));
    };
  }`;

const PAGES = {
  '/': () => '<h1>Shop</h1><a href="/away">Leave</a> <a href="/away" target="_blank">Pop</a>',
  '/customers': () => `<h1>Customers</h1>
    <label>Name <input id="name" placeholder="Who"></label>
    <label>Plan <select id="plan"><option>Free<option value="Pro">Professional</select></label>
    <button id="add">Add</button><p id="said" data-testid="said">nothing</p>
    <p id="empty">No customers yet</p><ul id="list"><li>One<li>Two<li>Three<li>Four<li>Five</ul>
    <div id="tall"></div><p>The end</p>`,
  '/account': () => `<p>Lighthouse</p><label>Token <input id="token"></label>
    <p id="said"></p><p id="split"></p><p id="host"></p><p id="pseudo"></p>
    <p><input id="copy"> <input id="hint"></p><p><select id="choice"><option></select></p>
    <p data-demoflow-mask>Marmalade</p><p>${process.env.SHOP_KEY ?? ''}</p>
    <canvas id="canvas" height="30"></canvas><iframe id="frame" height="110"></iframe>`,
  '/invite': () => '<form><label>Email <input type="email"></label><button>Send</button></form>',
  '/echo': (query) => query.get('text'),
};

createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://shop');
  console.log(request.url);
  if (pathname === '/style.css' || pathname === '/script.js') {
    const style = pathname === '/style.css';
    response.setHeader('content-type', style ? 'text/css' : 'text/javascript');
    return response.end(style ? STYLE : SCRIPT);
  }
  // The same server, under a name that is another origin.
  const away = `http://localhost:${process.env.PORT}/outside`;
  if (pathname === '/away') return response.writeHead(302, { location: away }).end();
  response.writeHead(200, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': "default-src 'self'",
  });
  response.end(`<!doctype html><link rel="stylesheet" href="/style.css">
    <nav><a href="/">Home</a><a href="/customers">Customers</a></nav>
    <main>${PAGES[pathname]?.(searchParams) ?? ''}</main><script src="/script.js"></script>`);
}).listen(process.env.PORT, '127.0.0.1');

process.on('SIGTERM', () => {
  writeFileSync('cleaned-up', '');
  process.exit();
});
