export { Git, GitError, type Remote } from './git.js';
