#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { requireSupportedNode } from './node-version.js';

requireSupportedNode();

const main = new URL('../dist/apps/cli/src/main.js', import.meta.url);
if (!existsSync(main)) {
  console.error(
    'This copy of Yardmaster has not been built; run `npm run build` in a clone, or install it again without --ignore-scripts.',
  );
  process.exit(1);
}
await import(main.href);
