import type { ZodObject } from 'zod';
import type { Migration } from '#database';
import type { ServiceName } from '#installation';
import type { Hosted } from './host.js';

type Start = (env: NodeJS.ProcessEnv) => Promise<Hosted>;

const ENTRY_POINTS: Record<ServiceName, () => Promise<{ start: Start; migrations: Migration[] }>> =
  {
    gateway: () => import('../../../gateway/src/main.js'),
    board: () => import('../../../board/src/main.js'),
    dispatcher: () => import('../../../dispatcher/src/main.js'),
    fleet: () => import('../../../fleet/src/main.js'),
    release: () => import('../../../release/src/main.js'),
    review: () => import('../../../review/src/main.js'),
    demo: () => import('../../../demo/src/main.js'),
  };

/** These modules load no Nest. */
const SETTINGS: Record<ServiceName, () => Promise<{ schema: ZodObject }>> = {
  gateway: () => import('../../../gateway/src/settings.js'),
  board: () => import('../../../board/src/settings.js'),
  dispatcher: () => import('../../../dispatcher/src/settings.js'),
  fleet: () => import('../../../fleet/src/settings.js'),
  release: () => import('../../../release/src/settings.js'),
  review: () => import('../../../review/src/settings.js'),
  demo: () => import('../../../demo/src/settings.js'),
};

/** Loading is separate from starting, so that it can overlap with the start of Postgres and NATS. */
export async function loadServices(names: ServiceName[]): Promise<Start> {
  const entryPoints = await Promise.all(names.map((name) => ENTRY_POINTS[name]()));
  return async (env) => {
    const services = await Promise.all(entryPoints.map(({ start }) => start(env)));
    return { stop: async () => void (await Promise.all(services.map((one) => one.stop()))) };
  };
}

export async function loadMigrations(name: ServiceName): Promise<Migration[]> {
  return (await ENTRY_POINTS[name]()).migrations;
}

export async function loadSettingsSchema(name: ServiceName): Promise<ZodObject> {
  return (await SETTINGS[name]()).schema;
}
