import { JobEnvironment } from '#contracts/board/v1/environment';
import { entryToAllow, HostPolicy, hostsOf } from '../../src/network/rules.js';

const OWN_ADDRESS = '198.51.100.7';

function reaches(settings, host, address, port = 443) {
  const project = hostsOf(JobEnvironment.create(settings));
  const rules = { project, usual: ['usual.test:443'], trusted: ['nexus.test:443'], quiet: [] };
  const policy = new HostPolicy(rules, [OWN_ADDRESS]);
  return policy.allowsHost(host, port) && policy.allowsAddress(host, address, port);
}

const open = { openInternet: true };
const named = { allowedHosts: ['api.test'] };

test.each([
  ['a common registry', {}, 'usual.test', '192.0.2.1', true],
  ['any other host', {}, 'api.test', '192.0.2.1', false],
  ['an allowed host', named, 'api.test', '192.0.2.1', true],
  [
    "the project's registry",
    { registries: { npm: 'https://api.test/npm' } },
    'api.test',
    '192.0.2.1',
    true,
  ],
  ['any public host, on the open internet', open, 'api.test', '192.0.2.1', true],
  [
    'a denied host, on the open internet',
    { ...open, deniedHosts: ['*.test'] },
    'api.test',
    '192.0.2.1',
    false,
  ],
  [
    'a denied address, by any name',
    { ...open, deniedHosts: ['192.0.2.0/24'] },
    'api.test',
    '192.0.2.1',
    false,
  ],
  ['the metadata address, on the open internet', open, '169.254.169.254', '169.254.169.254', false],
  ['an allowed name that leads to it', named, 'api.test', '169.254.169.254', false],
  ['an allowed name that leads to loopback', named, 'api.test', '::1', false],
  ['a common registry that leads to a private address', {}, 'usual.test', '10.0.0.1', false],
  ["the runner's own public address", open, 'api.test', OWN_ADDRESS, false],
  [
    'a name and its private address',
    { allowedHosts: ['api.test', '10.0.0.0/8'] },
    'api.test',
    '10.0.0.1',
    true,
  ],
  [
    'a private address on another port',
    { allowedHosts: ['10.0.0.1:22'] },
    '10.0.0.1',
    '10.0.0.1',
    false,
  ],
  ["the runner's registry at a private address", {}, 'nexus.test', '10.0.0.1', true],
])('%s', (_, settings, host, address, expected) => {
  expect(reaches(settings, host, address)).toBe(expected);
});

test('an owner is offered a name, and a port only where that is unusual or the host is an address', () => {
  const asked = [
    ['a.test', 443],
    ['a.test', 5432],
    ['10.0.0.1', 80],
    ['::1', 80],
    ['localhost', 80],
  ];
  expect(asked.map(([host, port]) => entryToAllow(host, port))).toEqual([
    'a.test',
    'a.test:5432',
    '10.0.0.1:80',
    '[::1]:80',
    'localhost:80',
  ]);
});
