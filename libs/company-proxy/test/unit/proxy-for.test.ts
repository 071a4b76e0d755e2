import { configuredProxies, credentialsOf, proxyFor, proxyVariables } from '#company-proxy';

const PROXY = 'http://proxy.example:3128';
const BOTH = { HTTP_PROXY: PROXY, HTTPS_PROXY: PROXY };

it.each([
  ['https://a.example', {}, undefined],
  ['https://a.example', { HTTPS_PROXY: PROXY }, PROXY],
  ['https://a.example', { HTTP_PROXY: PROXY }, undefined],
  ['http://a.example', { HTTPS_PROXY: PROXY }, undefined],
  ['http://a.example', { http_proxy: ` ${PROXY}\n` }, PROXY],
  ['https://a.example', { https_proxy: PROXY, HTTPS_PROXY: 'http://other' }, PROXY],
  ['https://a.example', { https_proxy: '', HTTPS_PROXY: PROXY }, PROXY],
  ['https://a.example', { HTTPS_PROXY: 'proxy.example:3128' }, PROXY],
])('chooses for %s from %j', (target, env, proxy) => {
  expect(proxyFor(target, env)).toBe(proxy);
});

it.each([
  'http://localhost:7400',
  'http://app.localhost',
  'http://127.0.0.2',
  'http://[::1]:7400',
  'https://yardmaster-grpc.yard.svc:7401',
  'http://collector.monitoring.svc.cluster.local:4318',
])('never uses the proxy for %s', (target) => {
  expect(proxyFor(target, BOTH)).toBeUndefined();
});

it.each([
  ['*', 'https://a.example', true],
  ['example.com', 'https://example.com', true],
  ['example.com', 'https://git.EXAMPLE.com.', true],
  ['example.com', 'https://notexample.com', false],
  ['.example.com', 'https://example.com', true],
  ['*.example.com', 'https://a.b.example.com', true],
  ['a.example, b.example c.example', 'https://c.example', true],
  ['example.com:8443', 'https://example.com:8443', true],
  ['example.com:8443', 'https://example.com', false],
  ['example.com:443', 'https://example.com', true],
  ['203.0.113.0/24', 'http://203.0.113.9', true],
  ['203.0.113.0/24', 'http://203.0.114.9', false],
  ['2001:db8::/32', 'http://[2001:db8::5]', true],
  ['<local>,,', 'https://a.example', false],
])('with NO_PROXY=%s, whether %s is direct: %s', (list, target, direct) => {
  expect(proxyFor(target, { ...BOTH, NO_PROXY: list })).toBe(direct ? undefined : PROXY);
  expect(proxyFor(target, { ...BOTH, NO_PROXY: list, no_proxy: 'x' }) === undefined).toBe(direct);
});

it.each(['http://', 'ftp://proxy', 'http://me:12/secret@proxy', 'http://me:secret%@proxy', 'a b'])(
  'refuses the proxy %s without quoting it',
  (HTTPS_PROXY) => {
    expect(() => configuredProxies({ HTTPS_PROXY })).toThrow(/^HTTPS_PROXY is not(?!.*secret)/);
  },
);

it('decodes the credentials', () => {
  expect(credentialsOf('http://corp%5Cme:p%40ss@proxy')).toBe('corp\\me:p@ss');
  expect(credentialsOf(PROXY)).toBeUndefined();
});

it('tells other programs in both cases, and names a direct target in a way that all understand', () => {
  expect(proxyVariables('https://a.example', {})).toEqual({});
  const env = { HTTP_PROXY: PROXY, NO_PROXY: '*.corp.example,203.0.113.0/24' };
  const variables = proxyVariables('http://203.0.113.9/shop.git', env);
  expect(variables).toMatchObject({ http_proxy: PROXY, HTTP_PROXY: PROXY, https_proxy: '' });
  expect(variables.no_proxy.split(',')).toEqual(
    expect.arrayContaining(['corp.example', '203.0.113.9', 'localhost', '127.0.0.1', 'svc']),
  );
  expect(proxyVariables('http://a.example', env).no_proxy).not.toContain('a.example');
});
