import type { DynamicModule } from '@nestjs/common';
import type { ObjectType } from 'typeorm';
import { z } from 'zod';
import { Bus, busMigrations, Inbox, Outbox } from '#bus';
import { Database, type Migration } from '#database';
import { Cipher, Signer } from '#identity';
import { createLogger, Logger } from '#telemetry';
import { Readings } from '#telemetry/metrics';
import { readEventBacklogs } from './bus.metrics.js';
import { Loops } from './loops.js';
import { Peers } from './peers.js';
import { Settings } from './settings.js';
import { requireAnswers, whenUp } from './stores.js';

export interface Storage {
  entities: ObjectType<unknown>[];
  migrations: Migration[];
}

class PlatformModule {}

/** Opens what every service stands on, and makes each part injectable by its class. */
export async function openPlatform(settings: Settings, { entities, migrations }: Storage) {
  const { service, databaseUrl, nats, encryptionKey } = settings;
  const levels = z.enum(['debug', 'info', 'warn', 'error', 'silent']);
  const logger = createLogger(service, settings.read('LOG_LEVEL', levels.optional()));
  const periods = {
    sweepMs: settings.period('OUTBOX_SWEEP', 1000),
    resendMs: settings.period('OUTBOX_RESEND', 300_000),
  };

  const database = await whenUp('Postgres', logger, () =>
    Database.open({
      url: databaseUrl,
      schema: service,
      entities,
      migrations: [...busMigrations, ...migrations],
      logger,
    }),
  );
  const bus = await whenUp('NATS', logger, () => Bus.open({ ...nats, service, logger }));
  const outbox = new Outbox(database, bus, { ...periods, logger });
  const inbox = new Inbox(database);
  const signer = new Signer(encryptionKey);
  const peers = new Peers(settings, signer);
  const loops = new Loops(logger);
  const readings = new Readings(service, logger);
  const checks = [requireAnswers('Postgres', database), requireAnswers('NATS', bus)];

  const providers = [
    { provide: Settings, useValue: settings },
    { provide: Logger, useValue: logger },
    { provide: Database, useValue: database },
    { provide: Bus, useValue: bus },
    { provide: Outbox, useValue: outbox },
    { provide: Inbox, useValue: inbox },
    { provide: Signer, useValue: signer },
    { provide: Cipher, useValue: new Cipher(encryptionKey) },
    { provide: Peers, useValue: peers },
    { provide: Loops, useValue: loops },
    { provide: Readings, useValue: readings },
  ];
  const module: DynamicModule = {
    module: PlatformModule,
    global: true,
    providers,
    exports: providers,
  };
  readEventBacklogs(readings, database, bus);
  outbox.start();

  async function close(): Promise<void> {
    for (const end of checks) end();
    readings.close();
    peers.close();
    await outbox.stop();
    await bus.close();
    await database.close();
  }
  return { module, logger, bus, inbox, loops, close };
}
