export { ChangeTracker } from './change-tracker.js';
export { connectionOf, Database } from './database.js';
export { type Migration } from './migrate.js';
export { messageColumn, selectRows } from './mapping.js';
export { queryPrepared, textList } from './prepared.js';
export { sqlStateOf, type Transaction } from './transaction.js';
