export { Bus } from './bus.js';
export { natsServers } from './connection.js';
export { Consumes } from './consumes.decorator.js';
export { Inbox } from './inbox.js';
export { JetStreamTransport } from './jetstream.transport.js';
export { busMigrations } from './migrations.js';
export { Outbox } from './outbox.js';
export { type Snapshot, type Topic, topics } from './topics.js';
