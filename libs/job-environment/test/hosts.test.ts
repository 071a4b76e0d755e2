import fc from 'fast-check';
import { covers, hostEntry, isPrivateAddress, parseHostEntry } from '../src/index.js';

test.each([
  ['example.com', 'example.com', 22, true],
  ['Example.COM.', 'example.com', 443, true],
  ['example.com', 'api.example.com', 443, false],
  ['example.com', 'example.com.evil.test', 443, false],
  ['example.com:443', 'example.com', 8443, false],
  ['*.example.com', 'a.b.example.com', 443, true],
  ['*.example.com', 'example.com', 443, false],
  ['*.example.com', 'badexample.com', 443, false],
  ['10.0.0.0/8', '10.200.1.1', 5432, true],
  ['10.0.0.0/8:5432', '10.200.1.1', 22, false],
  ['10.0.0.5', '::ffff:10.0.0.5', 80, true],
  ['10.0.0.5', '10.0.0.50', 80, false],
  ['fd00::/8', 'fd12::1', 80, true],
  ['[::1]:3000', '::1', 3000, true],
  ['localhost:3000', '127.0.0.1', 3000, true],
  ['localhost:3000', '10.0.0.1', 3000, false],
  ['127.0.0.1:3000', 'localhost', 3000, true],
])('%s covers %s on port %d: %s', (entry, host, port, expected) => {
  expect(covers(parseHostEntry(entry), host, port)).toBe(expected);
});

test.each([
  ...['', '*', '*.', 'a.*.com', 'https://example.com', 'example.com/path', 'a b', 'a..b'],
  ...['example.com:0', 'example.com:65536', 'example.com:', '10.0.0.0/33', '10.1', '0x7f.0.0.1'],
])('"%s" is no entry', (text) => expect(parseHostEntry(text)).toBeUndefined());

test.each([
  ...['127.0.0.1', '127.9.9.9', '0.0.0.0', '10.0.0.1', '172.16.0.1', '172.31.255.255'],
  ...['192.168.1.1', '100.100.100.200', '169.254.169.254', '168.63.129.16', '192.0.0.192'],
  ...['224.0.0.1', '255.255.255.255', '::', '::1', 'fe80::1', 'fd00:ec2::254', 'ff02::1'],
  ...['::ffff:169.254.169.254', '::ffff:7f00:1', '64:ff9b::a9fe:a9fe', '2002:a00:1::1'],
])('%s is private', (address) => expect(isPrivateAddress(address)).toBe(true));

test.each(['192.0.2.1', '172.32.0.1', '100.128.0.1', '2001:db8::1', '64:ff9b::c000:201'])(
  '%s is public',
  (address) => expect(isPrivateAddress(address)).toBe(false),
);

test('the entry that is written for an address and a port covers just those', () => {
  const address = fc.oneof(fc.ipV4(), fc.ipV6());
  fc.assert(
    fc.property(address, fc.integer({ min: 2, max: 65_535 }), (host, port) => {
      const entry = parseHostEntry(hostEntry(host, port));
      expect([covers(entry, host, port), covers(entry, host, port - 1)]).toEqual([true, false]);
    }),
    { seed: 1 },
  );
});
