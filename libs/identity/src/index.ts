export { type Caller, type CallerOf, hasRole, projectsOf, type Role, ROLES } from './caller.js';
export { Cipher } from './cipher.js';
export { Signer } from './signer.js';
export { hashToken, newToken, tokenKind } from './token.js';
