import fc from 'fast-check';
import { fingerprintsOf, SecretScanner } from '#secret-scan';

const namesIn = (value, text) =>
  new SecretScanner(fingerprintsOf('KEY', value)).scan(Buffer.from(text)).map(({ name }) => name);

const BODY = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7made+up/';
const PEM = `-----BEGIN PRIVATE KEY-----\n${BODY}\n-----END PRIVATE KEY-----\n`;
const ACCOUNT = JSON.stringify({ uri: 'https://accounts.example.com/o/oauth2/token', key: PEM });

test.each([
  ['a value inside a line', 'made-up-value', 'TOKEN="made-up-value"'],
  ['a value that was set with a newline', 'made-up-value\n', 'made-up-value'],
  ['a value that is not ASCII', 'pässwörd', 'x pässwörd'],
  ['an indented key with other line endings', PEM, PEM.replaceAll('\n', '\r\n  ')],
  ['a key that was taken out of its JSON', ACCOUNT, PEM],
])('finds %s', (_, value, text) => expect(namesIn(value, text)).toContain('KEY'));

test.each([
  ['a value that only begins alike', 'made-up-value', 'made-up-valu'],
  ['the heading of a key', PEM, '-----BEGIN PRIVATE KEY-----'],
  ['an address from a JSON secret', ACCOUNT, 'https://accounts.example.com/o/oauth2/token'],
])('passes over %s', (_, value, text) => expect(namesIn(value, text)).toEqual([]));

test('a fingerprint does not hold the value', () => {
  expect(JSON.stringify(fingerprintsOf('KEY', 'made-up-value'))).not.toContain('made-up');
});

test('finds a value wherever a stream is cut', () => {
  const secret = fc.stringMatching(/^[!-~]{8,40}$/);
  const property = fc.property(secret, fc.string(), fc.nat(20), (value, around, size) => {
    const scan = new SecretScanner(fingerprintsOf('KEY', value)).stream();
    const bytes = Buffer.from(around + value + around);
    const found = [];
    for (let at = 0; at < bytes.length; at += size + 1) {
      found.push(...scan(bytes.subarray(at, at + size + 1)));
    }
    expect(found).toContainEqual({ name: 'KEY', value });
  });
  fc.assert(property, { seed: 1 });
});

test('masks what it finds', () => {
  const scanner = new SecretScanner(fingerprintsOf('KEY', 'made-up-value'));
  expect(scanner.mask('a made-up-value b made-up-value')).toBe('a [masked] b [masked]');
});
