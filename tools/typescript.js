// Lets Node 20 run TypeScript: node --import ./tools/typescript.js tools/bench/main.ts
// It only strips the types. `tsc -p tools` checks them.
import { existsSync } from 'node:fs';
import { register } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';

// Node loads this file a second time, on the thread where the two hooks below run.
if (isMainThread) {
  process.setSourceMapsEnabled(true);
  register(import.meta.url);
}

/**
 * TypeScript imports `x.ts` by the name `x.js`.
 * @type {import('node:module').ResolveHook}
 */
export function resolve(specifier, context, next) {
  const { parentURL } = context;
  const isSource = specifier.startsWith('.') && parentURL?.endsWith('.ts');
  const renamed = isSource && !existsSync(new URL(specifier, parentURL));
  return next(renamed ? specifier.replace(/\.js$/, '.ts') : specifier, context);
}

/** @type {import('node:module').LoadHook} */
export async function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context);
  const { transformFile } = await import('@swc/core');
  const { code } = await transformFile(fileURLToPath(url), {
    jsc: { target: 'es2023', parser: { syntax: 'typescript' } },
    sourceMaps: 'inline',
  });
  return { format: 'module', source: code, shortCircuit: true };
}
