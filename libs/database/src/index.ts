export { connectionOf, Database, type Transaction } from './database.js';
export { type Migration } from './migrate.js';
export { messageColumn } from './message-column.js';
