export { fingerprintsOf } from './fingerprint.js';
export { type Match, SecretScanner } from './scanner.js';
