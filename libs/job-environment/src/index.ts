export * from './host-entries.js';
export * from './hosts.js';
export * from './install-inputs.js';
export * from './refused-hosts.js';
export * from './registries.js';
export * from './secret-files.js';
export * from './variable-names.js';
