export { connectionOf, Database } from './database.js';
export { type Migration } from './migrate.js';
export { messageColumn } from './message-column.js';
export { selectRows } from './rows.js';
export { sqlStateOf, type Transaction } from './transaction.js';
