import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { until } from '#testing';

const STREAM = 'yardmaster';
const LOOK_BACK = 600;
const REPEATS = 150;

/** Publishes some of the stream's recent events once more, old ones after new ones. */
export async function replayEvents(url, random) {
  const { host, username: user, password: pass } = new URL(url);
  const nats = await connect({ servers: host, user, pass });
  try {
    const manager = await jetstreamManager(nats, { timeout: 60_000 });
    // After a wipe, the services have to make the stream and fill it first.
    const { last_seq: last } = await until(async () => {
      const { state } = await manager.streams.info(STREAM);
      return state.messages > 0 && state;
    });
    const recent = Array.from({ length: Math.min(last, LOOK_BACK) }, (_, index) => last - index);
    for (const seq of random.shuffle(recent).slice(0, REPEATS)) {
      const { subject, data, header } = await manager.streams.getMessage(STREAM, { seq });
      await manager.jetstream().publish(subject, data, { headers: header });
    }
  } finally {
    await nats.close();
  }
}
