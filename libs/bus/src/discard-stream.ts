import { JetStreamApiCodes, JetStreamApiError, jetstreamManager } from '@nats-io/jetstream';
import { connectToNats, type NatsAccess } from './connection.js';

/** Deletes an installation's events and consumers. Returns false, and leaves them, if any is in use. */
export async function discardStream(access: NatsAccess & { prefix: string }): Promise<boolean> {
  const nats = await connectToNats('yardmaster-restore', access);
  try {
    const manager = await jetstreamManager(nats);
    for await (const { num_waiting: readers } of manager.consumers.list(access.prefix)) {
      if (readers > 0) return false;
    }
    return await manager.streams.delete(access.prefix);
  } catch (error) {
    const absent =
      error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound;
    if (absent) return true;
    throw error;
  } finally {
    await nats.close();
  }
}
