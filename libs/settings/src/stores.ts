import { z } from 'zod';
import type { ServiceName } from '#installation';
import { file, setting } from './declaration.js';
import type { Environment } from './environment.js';
import { authorityFile, certificateOf } from './tls.js';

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

export const postgresSchema = z.object({
  DATABASE_URL: setting(
    z.string().optional(),
    '`postgres://USER:PASSWORD@HOST:PORT/DATABASE`, [with TLS if you like](../configuration.md#postgres-and-nats)',
    { secret: true, unset: '`up`: a private Postgres' },
  ),
  '<SERVICE>_DATABASE_URL': setting(z.string().optional(), "A database of that service's own", {
    secret: true,
    unset: 'the shared one',
  }),
  DATABASE_POOL_SIZE: setting(
    whole.min(SMALLEST_POOL).default(10),
    `Connections for each replica of each service, at least ${SMALLEST_POOL}. Work under a lock opens one more`,
  ),
});

/** Only the URL that the service uses is checked, since the other may name files that it lacks. */
export function readPostgres(environment: Environment, service: ServiceName) {
  const own = `${service.toUpperCase()}_DATABASE_URL`;
  const hasOwn = environment.read(own, postgresSchema.shape['<SERVICE>_DATABASE_URL']);
  const name = hasOwn ? own : 'DATABASE_URL';
  return {
    setting: `YARDMASTER_${name}`,
    url: environment.read(name, databaseUrl),
    poolSize: environment.parse(postgresSchema).DATABASE_POOL_SIZE,
  };
}

/** The servers of a list, or nothing if it is not one. A password may hold a comma. */
export function natsServers(list: string): URL[] | undefined {
  const urls = list.split(/,\s*(?=\w+:\/\/)/).map((text) => URL.parse(text));
  const isServer = (url: URL | null): url is URL =>
    /^(nats|tls):\/\/[^,]+$/.test(`${url?.protocol}//${url?.host}`);
  return urls.every(isServer) ? urls : undefined;
}

const natsUrl = z
  .string()
  .refine(natsServers, 'expected nats://HOST:PORT or tls://HOST:PORT, with commas between several');
const prefix = z.string().regex(/^[\w-]+$/, 'expected letters, digits and hyphens');
const credsFile = file.refine(
  (contents) => contents.includes('BEGIN NATS USER JWT'),
  'the file holds no user JWT; name a .creds file',
);

export const natsSchema = z.object({
  NATS_URL: setting(
    natsUrl,
    '`nats://USER:PASSWORD@HOST:PORT`, with JetStream on; for a cluster, several with commas between. `tls://` insists on TLS. `TOKEN@` may replace `USER:PASSWORD@`',
    { secret: true, unset: '`up`: a private NATS' },
  ),
  NATS_PREFIX: setting(
    prefix.default('yardmaster'),
    'Names the stream, so that installations can share a NATS',
  ),
  NATS_REPLICAS: setting(
    whole.min(1).max(5).optional(),
    'How many servers keep the stream, 1 to 5. An existing stream is changed at the start',
    { unset: '1 for a new stream' },
  ),
  NATS_CREDS: setting(credsFile.optional(), 'A `.creds` file'),
  NATS_CA: setting(
    authorityFile.optional(),
    "A PEM file with the authority that signed the servers' certificates",
    { unset: "Node's list" },
  ),
  NATS_CERT: setting(file.optional(), 'A PEM file with a client certificate'),
  NATS_KEY: setting(file.optional(), 'A PEM file with the key of that certificate'),
});

export function natsOf(values: z.output<typeof natsSchema>) {
  return {
    url: values.NATS_URL,
    prefix: values.NATS_PREFIX,
    replicas: values.NATS_REPLICAS,
    creds: values.NATS_CREDS,
    tls: { ca: values.NATS_CA, ...certificateOf('NATS', values.NATS_CERT, values.NATS_KEY) },
  };
}

export const readNats = (environment: Environment) => natsOf(environment.parse(natsSchema));
