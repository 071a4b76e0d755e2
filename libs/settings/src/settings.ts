import { z } from 'zod';
import { SERVICE_NAMES, type ServiceName } from '#installation';
import { type MutualTls, SILENCE_MS } from '#rpc';
import { ageLimit, period, setting } from './declaration.js';
import type { Environment, Values } from './environment.js';
import { natsOf, natsSchema, postgresSchema, readPostgres } from './stores.js';
import { internalTlsOf, internalTlsSchema } from './tls.js';

const FIRST_DEFAULT_PORT = 7410;

/** Longer than NATS keeps an event, and than an outbox may have to send it again. */
const FEWEST_JOB_DAYS = 8;

function isAddress(text: string): boolean {
  const port = Number(/^(?:[\w.-]+|\[[\da-f:.]+\]):(\d+)$/i.exec(text)?.[1]);
  return port >= 1 && port <= 65_535;
}

const address = z.string().refine(isAddress, 'expected one HOST:PORT');
const addresses = z
  .string()
  .transform((list) => list.split(',').map((each) => each.trim()))
  .refine((list) => list.every(isAddress), 'expected HOST:PORT, or several with commas between')
  .transform(String);

type AddressKey = `${Uppercase<ServiceName>}_ADDRESS`;
const addressKey = (service: ServiceName) => `${service.toUpperCase()}_ADDRESS` as AddressKey;

const addressShape = Object.fromEntries(
  SERVICE_NAMES.map((service, index) => [
    addressKey(service),
    setting(
      addresses.default(`127.0.0.1:${FIRST_DEFAULT_PORT + index}`),
      `Where the other services reach the ${service} service: \`HOST:PORT\`, or several with commas between. Keep it off the public network`,
    ),
  ]),
) as Record<AddressKey, z.ZodDefault<typeof addresses>>;

/** The settings that every service has. A service's own schema extends this one. */
export const platformSchema = z.object({
  ...postgresSchema.shape,
  ...natsSchema.shape,
  ENCRYPTION_KEY: setting(
    z.string().min(32, 'expected at least 32 characters'),
    'At least 32 characters, the same for every service. Whoever has it can sign in as the first admin',
    { secret: true, unset: '`up`: from `secrets.json`' },
  ),
  LOG_LEVEL: setting(
    z.enum(['debug', 'info', 'warn', 'error', 'silent']).optional(),
    '`debug`, `info`, `warn`, `error` or `silent`. At `debug` the CLI also prints stack traces',
    { unset: '`info`' },
  ),
  // The process checks and uses this one itself, before any service starts.
  MONITOR_LISTEN: setting(
    z.string().optional(),
    'The `HOST:PORT` for [probes and scrapes](../configuration.md#probes)',
  ),
  ...addressShape,
  '<SERVICE>_LISTEN': setting(address, 'Where that service listens, if that differs', {
    unset: 'its address',
  }),
  ...internalTlsSchema.shape,
  JOB_DAYS: ageLimit(
    30,
    `How long ended jobs and their attempts are kept, and events about jobs, rounds and judgements. At least ${FEWEST_JOB_DAYS}`,
    FEWEST_JOB_DAYS,
  ),
  RETENTION_SWEEP_MS: period(
    3_600_000,
    'How often whatever is past its [retention](../operations.md#retention) is dropped, transcripts and videos aside',
  ),
  SHUTDOWN_DELAY_MS: period(
    0,
    'How long a [stopping](../upgrades.md#what-a-stop-does) service serves on, unready',
  ),
  SHUTDOWN_GRACE_MS: period(10_000, 'How long its calls and events then get to finish'),
  SILENCE_MS: period(
    SILENCE_MS,
    'How often a service pings those that it calls, how long they have to answer, and how long its own open transaction may be idle. Keep it at a third of the lease or less',
  ),
  REQUEST_HOLD_MS: period(15_000, 'How long a repeated request waits for its first attempt'),
  OUTBOX_SWEEP_MS: period(1000, 'The backstop for publishing events'),
  OUTBOX_RESEND_MS: period(300_000, 'How often live snapshots are sent again'),
  RETRY_SET_ASIDE_MS: period(60_000, 'How often events that kept failing are tried again'),
});

/** A base class whose instances have the platform's values as properties. */
const PlatformValues = class {} as new () => Values<typeof platformSchema>;

/** A service's settings, parsed once at its start. Each variable is a property of the same name. */
export class Settings extends PlatformValues {
  readonly postgres: ReturnType<typeof readPostgres>;
  readonly nats: ReturnType<typeof natsOf>;
  readonly internalTls?: MutualTls;
  readonly listenAddress: string;

  constructor(
    readonly service: ServiceName,
    environment: Environment,
    schema: z.ZodObject = platformSchema,
  ) {
    super();
    this.postgres = readPostgres(environment, service);
    Object.assign(this, environment.parse(schema));
    const own = this.addressOf(service);
    const listen = platformSchema.shape['<SERVICE>_LISTEN'].prefault(own);
    this.listenAddress = environment.read(`${service.toUpperCase()}_LISTEN`, listen);
    this.nats = natsOf(this);
    this.internalTls = internalTlsOf(this, own);
  }

  /** Where the other services reach one: a name or several, each with any number of replicas. */
  addressOf(service: ServiceName): string {
    return this[addressKey(service)];
  }
}

/** The base of a service's own settings class, by which Nest injects the typed values. */
export function settingsOf<Schema extends z.ZodObject>(schema: Schema) {
  return class extends Settings {
    constructor(service: ServiceName, environment: Environment) {
      super(service, environment, schema);
    }
  } as new (service: ServiceName, environment: Environment) => Settings & Values<Schema>;
}

/** Reads only the TLS settings, for a command that calls the gateway as the other services do. */
export function readInternalTls(environment: Environment): MutualTls | undefined {
  const address = environment.read('GATEWAY_ADDRESS', addressShape.GATEWAY_ADDRESS);
  return internalTlsOf(environment.parse(internalTlsSchema), address);
}
