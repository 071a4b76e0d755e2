import { type DynamicModule, Global, Module, type ValueProvider } from '@nestjs/common';
import type { ObjectType } from 'typeorm';
import { Bus, busMigrations, Inbox, Outbox } from '#bus';
import { Database, type Migration } from '#database';
import { Cipher, Signer } from '#identity';
import { Settings } from '#settings';
import { Logger } from '#telemetry';
import { Readings } from '#telemetry/metrics';
import { Loops } from './loops.js';
import { readEventBacklogs } from './metrics.js';
import { Peers } from './peers.js';
import { requestIdsMigration } from './request-ids.migration.js';
import { Retention } from './retention.service.js';
import { Shutdown } from './shutdown.js';
import { requireAnswers, openWhenUp } from './stores.js';

export interface Storage {
  entities: ObjectType<unknown>[];
  migrations: Migration[];
}

const NATS = {
  name: 'NATS',
  settings: 'YARDMASTER_NATS_URL and the other YARDMASTER_NATS_ settings',
} as const;

/** The tables that every service has in its schema. */
export const platformMigrations: Migration[] = [...busMigrations, requestIdsMigration];

/** Lets every feature module inject the platform's parts without importing it. */
@Global()
@Module({ providers: [Retention], exports: [Retention] })
class PlatformModule {
  /** The parts are opened before Nest starts, and closed after it has stopped. */
  static of(parts: ValueProvider[]): DynamicModule {
    return { module: PlatformModule, providers: parts, exports: parts };
  }
}

/** Opens Postgres, NATS and what is built on them, and makes each part injectable by its class. */
export async function openPlatform(settings: Settings, storage: Storage, logger: Logger) {
  const { service, postgres, nats, ENCRYPTION_KEY: encryptionKey } = settings;
  const { entities, migrations } = storage;
  const shutdown = new Shutdown(settings);
  const signer = new Signer(encryptionKey);
  const peers = new Peers(settings, signer);
  const periods = { sweepMs: settings.OUTBOX_SWEEP_MS, resendMs: settings.OUTBOX_RESEND_MS };

  const database = await openWhenUp({ name: 'Postgres', settings: postgres.setting }, logger, () =>
    Database.open({
      ...postgres,
      silenceMs: settings.SILENCE_MS,
      schema: service,
      entities,
      migrations: [...platformMigrations, ...migrations],
      logger,
    }),
  );
  const bus = await openWhenUp(NATS, logger, () => Bus.open({ ...nats, service, logger })).catch(
    async (error: unknown) => {
      await database.close();
      throw error;
    },
  );
  const outbox = new Outbox(database, bus, { ...periods, logger });
  const inbox = new Inbox(database);
  const loops = new Loops(logger);
  const readings = new Readings(service, logger);
  const checks = [requireAnswers('Postgres', database), requireAnswers('NATS', bus)];

  const parts = [
    { provide: Settings, useValue: settings },
    { provide: settings.constructor, useValue: settings },
    { provide: Logger, useValue: logger },
    { provide: Database, useValue: database },
    { provide: Bus, useValue: bus },
    { provide: Outbox, useValue: outbox },
    { provide: Inbox, useValue: inbox },
    { provide: Signer, useValue: signer },
    { provide: Cipher, useValue: new Cipher(encryptionKey) },
    { provide: Peers, useValue: peers },
    { provide: Loops, useValue: loops },
    { provide: Shutdown, useValue: shutdown },
    { provide: Readings, useValue: readings },
  ];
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
  return { module: PlatformModule.of(parts), database, bus, loops, shutdown, close };
}
