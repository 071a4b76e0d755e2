export { Loop } from './loop.js';
export { Mailbox } from './mailbox.js';
