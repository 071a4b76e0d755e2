import { hostWarning, listCovers, normalHostEntry } from '../src/index.js';

it.each([
  [' API.Example.com. ', 'api.example.com'],
  ['*.Example.com:443', '*.example.com:443'],
  ['https://example.com/a?b#c', 'example.com'],
  ['https://example.com:8443/', 'example.com:8443'],
  ['postgres://db.example.com:5432/app', 'db.example.com:5432'],
  ['http://localhost/', 'localhost:80'],
  ['https://10.0.0.7/', '10.0.0.7:443'],
  ['bücher.example:80', 'xn--bcher-kva.example:80'],
  ['10.1.2.3/8', '10.0.0.0/8'],
  ['10.1.2.3/32:5432', '10.1.2.3:5432'],
  ['[0:0:0:0:0:0:0:1]:80', '[::1]:80'],
  ['[FD00::5/8]:22', '[fd00::/8]:22'],
  ['::ffff:10.0.0.1', '10.0.0.1'],
])('spells %s as %s', (given, normal) => {
  expect(normalHostEntry(given)).toBe(normal);
  expect(normalHostEntry(normal)).toBe(normal);
});

it.each(['', '*', 'a b', 'a.test/path', 'a.test:0', '1.2.3', 'file:///etc', '10.0.0.0/33'])(
  'reads no entry in "%s"',
  (given) => expect(normalHostEntry(given)).toBeUndefined(),
);

it.each([
  ['a.test', 'a.test:22', true],
  ['a.test:22', 'a.test', false],
  ['*.a.test', 'b.a.test', true],
  ['*.a.test', '*.b.a.test', true],
  ['*.a.test', 'a.test', false],
  ['10.0.0.0/8', '10.1.2.3:5432', true],
  ['10.0.0.0/8', '10.0.0.0/16', true],
  ['10.0.0.0/16', '10.0.0.0/8', false],
  ['localhost:5555', '127.0.0.1:5555', true],
])('tells whether %s covers %s', (listed, entry, covered) => {
  expect(listCovers([listed], entry)).toBe(covered);
});

it.each([
  ['127.0.0.1:5555', "port 5555 of each runner's own machine"],
  ['localhost', "every port of each runner's own machine"],
  ['10.1.2.3:5432', "port 5432 of this address in each runner's private network"],
  ['192.168.7.0/24', 'every port of these addresses'],
  ['169.254.169.254:80', 'metadata service'],
  ['0.0.0.0/0', 'metadata service'],
])('says what allowing %s opens', (entry, words) => {
  expect(hostWarning(entry)).toContain(words);
});

it('has no warning for a public host', () => {
  expect(['example.com', '8.8.8.8:53'].map(hostWarning)).toEqual([undefined, undefined]);
});
