import { useQuery } from '@tanstack/react-query';
import { refractor, type Syntax } from 'refractor/core';

/** Each grammar is fetched when a file with one of its extensions first comes into view. */
const GRAMMARS: Record<string, () => Promise<{ default: Syntax }>> = {
  'sh bash zsh': () => import('refractor/bash'),
  'c h': () => import('refractor/c'),
  'cc cpp cxx hpp': () => import('refractor/cpp'),
  cs: () => import('refractor/csharp'),
  css: () => import('refractor/css'),
  dart: () => import('refractor/dart'),
  dockerfile: () => import('refractor/docker'),
  'ex exs': () => import('refractor/elixir'),
  go: () => import('refractor/go'),
  'graphql gql': () => import('refractor/graphql'),
  'hcl tf': () => import('refractor/hcl'),
  java: () => import('refractor/java'),
  'json jsonc': () => import('refractor/json'),
  'js jsx mjs cjs': () => import('refractor/jsx'),
  'kt kts': () => import('refractor/kotlin'),
  lua: () => import('refractor/lua'),
  'makefile mk': () => import('refractor/makefile'),
  md: () => import('refractor/markdown'),
  'html xml svg vue svelte': () => import('refractor/markup'),
  php: () => import('refractor/php'),
  proto: () => import('refractor/protobuf'),
  py: () => import('refractor/python'),
  'rb gemfile': () => import('refractor/ruby'),
  rs: () => import('refractor/rust'),
  scala: () => import('refractor/scala'),
  scss: () => import('refractor/scss'),
  sql: () => import('refractor/sql'),
  swift: () => import('refractor/swift'),
  toml: () => import('refractor/toml'),
  tsx: () => import('refractor/tsx'),
  'ts mts cts': () => import('refractor/typescript'),
  'yaml yml': () => import('refractor/yaml'),
};

/** The name of a file's language, once its grammar has loaded. */
export function useLanguage(path: string) {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  return useQuery({
    queryKey: ['language', ending],
    staleTime: Infinity,
    async queryFn() {
      const found = Object.entries(GRAMMARS).find(([all]) => all.split(' ').includes(ending));
      if (!found) return '';
      const { default: syntax } = await found[1]();
      refractor.register(syntax);
      return syntax.displayName;
    },
  }).data;
}
