import fc from 'fast-check';
import { Masker } from '../../src/processes/masker.js';

const KEY = 'sk-ant-(a+b)$0123456789';
const JSON_SECRET = '{\n  "private_key": "abcdefghij",\n  "client": "klmnopqrst"\n}';

test('a secret is masked however its text is cut into pieces', () => {
  const text = `sk-${KEY} and ${JSON_SECRET}, ${KEY}${KEY} sk-ant`;
  fc.assert(
    fc.property(fc.array(fc.nat(text.length)), (places) => {
      const masker = new Masker([KEY, JSON_SECRET]);
      const cuts = [0, ...places.sort((a, b) => a - b)];
      const pieces = cuts.map((cut, index) => masker.push(text.slice(cut, cuts[index + 1])));
      expect(pieces.join('') + masker.flush()).toBe(
        'sk-[masked] and [masked], [masked][masked] sk-ant',
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('each line of a secret is masked, and other braces stay', () => {
  const text = 'if (x) {\r\n"client": "klmnopqrst"\r\n}';
  expect(new Masker([JSON_SECRET]).mask({ deep: [text] })).toEqual({
    deep: ['if (x) {\r\n[masked]\r\n}'],
  });
});

test('a field taken out of a JSON secret is masked', () => {
  const secret = JSON.stringify({
    type: 'service_account',
    key: 'first line of it\nand the second',
  });
  const text = 'service_account: first line of it\r\nand the second';
  expect(new Masker([secret]).mask(text)).toBe('service_account: [masked]\r\n[masked]');
});

test('text that cannot begin a secret is not kept back', () => {
  expect(new Masker([KEY]).push('Building…\n')).toBe('Building…\n');
  expect(new Masker([]).push('anything')).toBe('anything');
});
