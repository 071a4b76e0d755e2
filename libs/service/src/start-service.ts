import 'reflect-metadata';
import { ServerCredentials } from '@grpc/grpc-js';
import type { INestApplication, LoggerService, Provider, Type } from '@nestjs/common';
import { DiscoveryModule, DiscoveryService, NestFactory } from '@nestjs/core';
import { type MicroserviceOptions, Transport } from '@nestjs/microservices';
import { JetStreamTransport, SetAside } from '#bus';
import type { ServiceName } from '#installation';
import { Refusal } from '#refusal';
import type { MutualTls } from '#rpc';
import { Environment, platformSchema, Settings, wrongSetting } from '#settings';
import { createLogger, type Logger } from '#telemetry';
import { packageDefinition } from './package-definition.js';
import { openPlatform, type Storage } from './platform.js';
import { purgeController } from './purge.controller.js';
import { measureCalls } from './rpc.metrics.js';
import { definitionServedBy } from './serves.decorator.js';
import { setAsideController } from './set-aside.controller.js';

interface ServiceDescription extends Storage {
  name: ServiceName;
  /** The class that the service's `settings.ts` exports. Unset, it has the platform's settings only. */
  settings?: new (service: ServiceName, environment: Environment) => Settings;
  /** One for each feature. One of them exports the service's `ProjectData`. */
  modules?: Type[];
  controllers?: Type[];
  providers?: Provider[];
}

export interface RunningService {
  stop(): Promise<void>;
}

/** For taking leave of Postgres and NATS, which may be past answering. */
const CLOSING_MS = 2000;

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

async function serve(service: ServiceDescription, settings: Settings, logger: Logger) {
  const { name } = service;
  const { listenAddress: url, internalTls: tls, RETRY_SET_ASIDE_MS: retrySetAsideMs } = settings;
  const platform = await openPlatform(settings, service, logger);
  const { module, database, bus, loops, shutdown } = platform;
  const setAside = new SetAside(database);
  const transport = new JetStreamTransport(bus, setAside, { retrySetAsideMs, logger });
  const controllers = [
    ...(service.controllers ?? []),
    setAsideController(name, transport),
    purgeController(name),
  ];
  const { providers, modules = [] } = service;

  let app: INestApplication | undefined;
  async function close(): Promise<void> {
    const drained = await shutdown.drain(() => Promise.all([loops.stop(), app?.close()]));
    if (!drained) logger.warn('Work that outlasted YARDMASTER_SHUTDOWN_GRACE_MS is cut short');
    await shutdown.inTime(platform.close(), CLOSING_MS);
  }

  try {
    app = await NestFactory.create(
      {
        module: ServiceModule,
        imports: [module, DiscoveryModule, ...modules],
        controllers,
        providers,
      },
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
        credentials: tls && demandingCertificates(tls),
        package: `yardmaster.${name}.v1`,
        packageDefinition: packageDefinition(definitions),
        channelOptions: { interceptors: [measureCalls], 'grpc.enable_channelz': 0 },
        gracefulShutdown: true,
        gracePeriod: shutdown.graceMs,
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
  return { stop: () => (stopped ??= shutdown.delay().then(close)) };
}

function demandingCertificates({ ca, cert, key }: MutualTls): ServerCredentials {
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
