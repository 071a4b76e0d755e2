export * from './commits.js';
export * from './git.js';
export * from './history.js';
export * from './pack.js';
export * from './rewrite.js';
