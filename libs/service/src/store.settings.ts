import { z } from 'zod';
import { natsServers } from '#bus';
import { file, type Settings } from './settings.js';
import { authorityFile, readCertificate } from './tls.settings.js';

/** The driver cannot fall back from TLS to none, as `allow` and `prefer` would have it. */
const SSL_MODES = ['disable', 'require', 'verify-ca', 'verify-full'];
const SSL_FILES = { sslrootcert: authorityFile, sslcert: file, sslkey: file };

/** Work that holds one connection sometimes asks for another, which a smaller pool may never have. */
const SMALLEST_POOL = 5;

const whole = z.coerce.number('expected a whole number').int();

const databaseUrl = z
  .url({
    protocol: /^postgres(ql)?$/,
    error: 'expected postgres://USER:PASSWORD@HOST:PORT/DATABASE',
    abort: true,
  })
  .superRefine((url, context) => {
    const { searchParams } = new URL(url);
    const mode = searchParams.get('sslmode');
    if (mode !== null && !SSL_MODES.includes(mode)) {
      context.addIssue(`expected an sslmode of ${SSL_MODES.join(', ')}`);
    }
    if (mode === 'verify-ca' && !searchParams.get('sslrootcert')) {
      context.addIssue('sslmode=verify-ca needs an sslrootcert');
    }
    for (const [name, schema] of Object.entries(SSL_FILES)) {
      const { error } = schema.optional().safeParse(searchParams.get(name) ?? undefined);
      if (error) context.addIssue(`for ${name}, ${error.issues[0]?.message}`);
    }
  });

export function readPostgres(settings: Settings) {
  const own = `${settings.service.toUpperCase()}_DATABASE_URL`;
  const name = settings.read(own, z.string().optional()) ? own : 'DATABASE_URL';
  return {
    setting: `YARDMASTER_${name}`,
    url: settings.read(name, databaseUrl),
    poolSize: settings.read('DATABASE_POOL_SIZE', whole.min(SMALLEST_POOL).default(10)),
  };
}

const natsUrl = z
  .string()
  .refine(natsServers, 'expected nats://HOST:PORT or tls://HOST:PORT, with commas between several');
const prefix = z.string().regex(/^[\w-]+$/, 'expected letters, digits and hyphens');
const credsFile = file.refine(
  (contents) => contents.includes('BEGIN NATS USER JWT'),
  'the file holds no user JWT; name a .creds file',
);

export function readNats(settings: Settings) {
  return {
    url: settings.read('NATS_URL', natsUrl),
    prefix: settings.read('NATS_PREFIX', prefix.default('yardmaster')),
    replicas: settings.read('NATS_REPLICAS', whole.min(1).max(5).optional()),
    creds: settings.read('NATS_CREDS', credsFile.optional()),
    tls: {
      ca: settings.read('NATS_CA', authorityFile.optional()),
      ...readCertificate(settings, 'NATS'),
    },
  };
}
