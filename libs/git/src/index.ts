export { Git, GitError } from './git.js';
