export { Bus } from './bus.js';
export { Inbox } from './inbox.js';
export { Consumes, JetStreamTransport } from './jetstream-transport.js';
export { busMigrations } from './bus.migration.js';
export { Outbox } from './outbox.js';
export { type Snapshot, type Topic, topics } from './topics.js';
export { discardStream } from './connection.js';
export { DeadLetters } from './dead-letters.js';
export { discardEvents, fenceOff, type StoredEvent } from './removed-projects.js';
