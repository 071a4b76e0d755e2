import { z } from 'zod';
import { Environment, isSecret, period, platformSchema, setting } from '#settings';

it('points out a misspelt variable, and not one that is meant for something else', () => {
  const names = ['LAESE_MS', 'HEARTBEAT', 'DEMO_SWEEP_MS', 'BOARD_PORT'];
  const env = Object.fromEntries(names.map((name) => [`YARDMASTER_${name}`, '1']));
  const environment = new Environment(env);
  const any = period(1, 'Any');
  environment.parse(z.object({ LEASE_MS: any, HEARTBEAT_MS: any, FORGET_SWEEP_MS: any }));
  expect(environment.misspellings()).toEqual([
    expect.stringMatching(/^YARDMASTER_LAESE_MS .* YARDMASTER_LEASE_MS\?$/),
    expect.stringMatching(/^YARDMASTER_HEARTBEAT .* YARDMASTER_HEARTBEAT_MS\?$/),
  ]);
});

it.each([
  ['ENCRYPTION_KEY', true],
  ['NATS_URL', true],
  ['DATABASE_URL', true],
  ['BOARD_DATABASE_URL', true],
  ['PASSPHRASE', true],
  ['DATABASE_POOL_SIZE', false],
  ['LARGEST_TOKEN', false],
])('knows by its mark whether %s is a secret', (name, secret) => {
  const schema = platformSchema.extend({
    PASSPHRASE: setting(z.string(), 'Marked', { secret: true }),
    LARGEST_TOKEN: setting(z.string(), 'Not marked'),
  });
  expect(isSecret(schema, `YARDMASTER_${name}`)).toBe(secret);
});
