import { z } from 'zod';
import { SERVICE_NAMES, type ServiceName } from '#installation';
import { Refusal } from '#rpc';

export { SERVICE_NAMES, type ServiceName };

const FIRST_DEFAULT_PORT = 7410;
const hostAndPort = z.string().regex(/^\S+:\d{1,5}$/, 'expected HOST:PORT');

/** Reads `YARDMASTER_*` variables. A wrong one is refused by name, which stops a start. */
export class Settings {
  constructor(
    readonly service: ServiceName,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Reads YARDMASTER_`name`. */
  read<T>(name: string, schema: z.ZodType<T>): T {
    const variable = `YARDMASTER_${name}`;
    const value = this.env[variable] || undefined;
    const { success, data, error } = schema.safeParse(value);
    if (success) return data;
    const cause = value === undefined ? 'is not set' : `is wrong: ${error.issues[0]?.message}`;
    throw new Refusal('INVALID_ARGUMENT', 'SETTING', `The setting ${variable} ${cause}.`);
  }

  /** Reads YARDMASTER_`name`_MS. */
  period(name: string, defaultMs: number): number {
    return this.read(`${name}_MS`, z.coerce.number().int().positive().default(defaultMs));
  }

  get encryptionKey(): string {
    return this.read('ENCRYPTION_KEY', z.string().min(32));
  }

  get databaseUrl(): string {
    const url = z.url({ protocol: /^postgres(ql)?$/ });
    const own = this.read(`${this.service.toUpperCase()}_DATABASE_URL`, url.optional());
    return own ?? this.read('DATABASE_URL', url);
  }

  get nats(): { url: string; prefix: string } {
    const prefix = z.string().regex(/^[\w-]+$/, 'expected letters, digits and hyphens');
    return {
      url: this.read('NATS_URL', z.url({ protocol: /^nats$/ })),
      prefix: this.read('NATS_PREFIX', prefix.default('yardmaster')),
    };
  }

  /** Where the other services reach one. */
  addressOf(service: ServiceName): string {
    const port = FIRST_DEFAULT_PORT + SERVICE_NAMES.indexOf(service);
    return this.read(`${service.toUpperCase()}_ADDRESS`, hostAndPort.default(`127.0.0.1:${port}`));
  }

  get listenAddress(): string {
    const own = this.addressOf(this.service);
    return this.read(`${this.service.toUpperCase()}_LISTEN`, hostAndPort.default(own));
  }
}
