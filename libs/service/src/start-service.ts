import 'reflect-metadata';
import { ServerCredentials } from '@grpc/grpc-js';
import { type INestApplication, type LoggerService, Module, type Type } from '@nestjs/common';
import { DiscoveryModule, DiscoveryService, NestFactory } from '@nestjs/core';
import { type MicroserviceOptions, Transport } from '@nestjs/microservices';
import { setTimeout as sleep } from 'node:timers/promises';
import { DeadLetters, JetStreamTransport } from '#bus';
import type { ServiceName } from '#installation';
import { Refusal } from '#refusal';
import type { MutualTls } from '#rpc';
import { Environment, platformSchema, Settings, wrongSetting } from '#settings';
import { createLogger, type Logger } from '#telemetry';
import { deadLetterController } from './dead-letter.controller.js';
import { measureCalls } from './metrics.js';
import { packageDefinition } from './package-definition.js';
import { openPlatform, type Storage } from './platform.module.js';
import { purgeController } from './purge.controller.js';
import { definitionServedBy } from './serves.js';

interface ServiceDescription extends Storage {
  name: ServiceName;
  /** The class that the service's `settings.ts` exports. Unset, it has the platform's settings only. */
  settings?: new (service: ServiceName, environment: Environment) => Settings;
  /** One for each feature. One of them exports the service's `ProjectData`. */
  modules: Type[];
}

export interface RunningService {
  stop(): Promise<void>;
}

/** The time for closing the connections to Postgres and NATS, which may no longer answer. */
const CLOSING_MS = 2000;

/** The root module. `serve` adds the platform, the features and the controllers that every service has. */
@Module({ imports: [DiscoveryModule] })
class ServiceModule {}

/** Migrates the service's schema, then serves its RPCs and consumes its events until stopped. */
export async function startService(
  service: ServiceDescription,
  env: NodeJS.ProcessEnv,
): Promise<RunningService> {
  const { name, settings: ServiceSettings = Settings } = service;
  const environment = new Environment(env);
  const logger = createLogger(name, environment.read('LOG_LEVEL', platformSchema.shape.LOG_LEVEL));
  try {
    return await serve(service, new ServiceSettings(name, environment), logger);
  } finally {
    for (const warning of environment.misspellings()) logger.warn(warning);
  }
}

/** Makes the `start` function that a service's `main.ts` exports. */
export const starterOf = (service: ServiceDescription) => (env: NodeJS.ProcessEnv) =>
  startService(service, env);

async function serve(service: ServiceDescription, settings: Settings, logger: Logger) {
  const { name, modules } = service;
  const { listenAddress: url, internalTls: tls, RETRY_SET_ASIDE_MS: retryDeadLettersMs } = settings;
  const platform = await openPlatform(settings, service, logger);
  const { module, database, bus, loops, shutdown } = platform;
  const transport = new JetStreamTransport(bus, new DeadLetters(database), {
    retryDeadLettersMs,
    logger,
  });
  const controllers = [deadLetterController(name, transport), purgeController(name)];

  let app: INestApplication | undefined;
  async function close(): Promise<void> {
    const drained = await shutdown.drain(() => Promise.all([loops.stop(), app?.close()]));
    if (!drained) logger.warn('Work that outlasted YARDMASTER_SHUTDOWN_GRACE_MS is cut short');
    await shutdown.inTime(platform.close(), CLOSING_MS);
  }

  try {
    app = await NestFactory.create(
      { module: ServiceModule, imports: [module, ...modules], controllers },
      { logger: nestLogger(logger), abortOnError: false },
    );
    const definitions = app
      .get(DiscoveryService)
      .getControllers()
      .flatMap(({ metatype }) => definitionServedBy(metatype as Type) ?? []);
    app.connectMicroservice<MicroserviceOptions>({
      transport: Transport.GRPC,
      options: {
        url,
        credentials: tls && mutualTlsCredentials(tls),
        package: `yardmaster.${name}.v1`,
        packageDefinition: packageDefinition(definitions),
        channelOptions: { interceptors: [measureCalls], 'grpc.enable_channelz': 0 },
        gracefulShutdown: true,
        gracePeriod: settings.SHUTDOWN_GRACE_MS,
      },
    });
    app.connectMicroservice<MicroserviceOptions>({ strategy: transport });
    await app.init();
    await app.startAllMicroservices().catch((error: Error) => {
      const variable = `YARDMASTER_${name.toUpperCase()}_LISTEN`;
      const cause = /E[A-Z]{4,}/.exec(error.message)?.[0] ?? error.message;
      throw wrongSetting(
        `${url} cannot be opened (${cause}); choose another address with ${variable}.`,
      );
    });
    loops.start();
  } catch (error) {
    await close();
    throw error;
  }
  let stopped: Promise<void> | undefined;
  // Load balancers and DNS go on sending calls for a moment after a replica has become unready.
  return { stop: () => (stopped ??= sleep(settings.SHUTDOWN_DELAY_MS).then(close)) };
}

function mutualTlsCredentials({ ca, cert, key }: MutualTls): ServerCredentials {
  return ServerCredentials.createSsl(ca, [{ cert_chain: cert, private_key: key }], true);
}

function nestLogger(logger: Logger): LoggerService {
  return {
    log: (message: unknown) => logger.debug(message),
    warn: (message: unknown) => logger.warn(message),
    error(message: unknown) {
      // A refused start reaches whoever started the service, who prints its one sentence.
      if (!(message instanceof Refusal)) logger.error(message);
    },
  };
}
