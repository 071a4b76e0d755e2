import 'reflect-metadata';
import type { LoggerService, Provider, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { type MicroserviceOptions, Transport } from '@nestjs/microservices';
import { JetStreamTransport } from '#bus';
import { Refusal } from '#rpc';
import type { Logger } from '#telemetry';
import { packageDefinition } from './package-definition.js';
import { openPlatform, type Storage } from './platform.js';
import { measureCalls } from './rpc.metrics.js';
import { definitionServedBy } from './serves.decorator.js';
import { type ServiceName, Settings } from './settings.js';

interface ServiceDescription extends Storage {
  name: ServiceName;
  controllers: Type[];
  providers: Provider[];
}

export interface RunningService {
  stop(): Promise<void>;
}

class ServiceModule {}

/** Migrates the service's schema, then serves its RPCs and consumes its events until stopped. */
export async function startService(
  service: ServiceDescription,
  env: NodeJS.ProcessEnv,
): Promise<RunningService> {
  const { name, controllers, providers } = service;
  const settings = new Settings(name, env);
  const { module, logger, bus, inbox, loops, close } = await openPlatform(settings, service);

  const parts = [close];
  async function stop(): Promise<void> {
    for (const closePart of parts.splice(0)) await closePart();
  }

  try {
    const app = await NestFactory.create(
      { module: ServiceModule, imports: [module], controllers, providers },
      { logger: nestLogger(logger), abortOnError: false },
    );
    parts.unshift(
      () => loops.stop(),
      () => app.close(),
    );
    const definitions = controllers.flatMap((controller) => definitionServedBy(controller) ?? []);
    app.connectMicroservice<MicroserviceOptions>({
      transport: Transport.GRPC,
      options: {
        url: settings.listenAddress,
        package: `yardmaster.${name}.v1`,
        packageDefinition: packageDefinition(definitions),
        channelOptions: { interceptors: [measureCalls] },
      },
    });
    const retrySetAsideMs = settings.period('RETRY_SET_ASIDE', 60_000);
    app.connectMicroservice<MicroserviceOptions>({
      strategy: new JetStreamTransport(bus, inbox, { retrySetAsideMs, logger }),
    });
    await app.init();
    loops.start();
    await app.startAllMicroservices();
  } catch (error) {
    await stop();
    throw error;
  }
  return { stop };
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
