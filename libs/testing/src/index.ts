export * from './callers.js';
export * from './repository.js';
export * from './until.js';
export * from './yard.js';
export * from './free-address.js';
export * from './installation.js';
export * from './simulated-runner.js';
