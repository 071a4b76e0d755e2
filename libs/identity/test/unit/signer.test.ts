import { jest } from '@jest/globals';
import { Signer } from '#identity';

const caller = { kind: 'service', name: 'board' };
const MINUTE = 60_000;

beforeEach(() => jest.useFakeTimers({ doNotFake: ['performance', 'nextTick'] }));
afterEach(() => jest.useRealTimers());

it('uses a token again, but not once the machine has slept past its end', async () => {
  const signer = new Signer('key');
  const token = await signer.sign(caller);
  jest.setSystemTime(Date.now() + 2000);
  expect(await signer.sign(caller)).toBe(token);
  expect(await signer.verify(token)).toEqual(caller);

  jest.setSystemTime(Date.now() + 60 * MINUTE);
  await expect(signer.verify(token)).rejects.toThrow('"exp"');
  expect(await signer.verify(await signer.sign(caller))).toEqual(caller);
});
