export { type Anchor, LONGEST_CONTEXT, Passages } from './passages.js';
