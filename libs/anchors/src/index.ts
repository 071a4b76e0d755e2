export { type Anchor, LONGEST_CONTEXT, Passages, type Span } from './passages.js';
