// Lets Node load libs/testing, which has the GitHub double and which only Jest compiles otherwise.
import { transformFile } from '@swc/core';
import { fileURLToPath } from 'node:url';

export function resolve(specifier, context, next) {
  const sibling = context.parentURL?.endsWith('.ts') && specifier.startsWith('.');
  return next(sibling ? specifier.replace(/\.js$/, '.ts') : specifier, context);
}

export async function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context);
  const jsc = { target: 'es2023', parser: { syntax: 'typescript' } };
  const { code } = await transformFile(fileURLToPath(url), { jsc });
  return { format: 'module', source: code, shortCircuit: true };
}
