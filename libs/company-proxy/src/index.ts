export * from './clients.js';
export * from './proxy-for.js';
