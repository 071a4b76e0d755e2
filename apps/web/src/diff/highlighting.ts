import { useQuery } from '@tanstack/react-query';
import { type ChangeData, markEdits, tokenize, type TokenNode } from 'react-diff-view';
import { refractor, type Syntax } from 'refractor/core';
import type { Line } from './patch.js';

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

/** A longer block, in characters, is generated or minified, and would stall the page. */
const LONGEST_BLOCK = 20_000;

// The diff library expects a list of nodes, and refractor gives their root.
const highlighter = {
  highlight: (text: string, language: string) => refractor.highlight(text, language).children,
};

const coloured = new WeakMap<Line, { language?: string; tokens?: TokenNode[] }>();

/** Returns a line's syntax and changed words as tokens, or undefined if the line stays plain. */
export function tokensOf(line: Line, language?: string) {
  const known = coloured.get(line);
  if (!known || known.language !== language) colour(line.block, language);
  return coloured.get(line)?.tokens;
}

function colour(block: Line[], language?: string) {
  // The lines are numbered from 1, because the library pads the text up to the first line's number.
  let [oldLines, newLines] = [0, 0];
  const changes = block.map(({ type, text: content }): ChangeData => {
    if (type === 'insert') return { type, content, isInsert: true, lineNumber: ++newLines };
    if (type === 'delete') return { type, content, isDelete: true, lineNumber: ++oldLines };
    return { type, content, isNormal: true, oldLineNumber: ++oldLines, newLineNumber: ++newLines };
  });
  const hunks = [{ content: '', oldStart: 1, newStart: 1, oldLines, newLines, changes }];
  const short = block.reduce((sum, { text }) => sum + text.length, 0) <= LONGEST_BLOCK;
  const syntax = language ? { highlight: true as const, refractor: highlighter, language } : {};
  const sides = short ? tokenize(hunks, { ...syntax, enhancers: [markEdits(hunks)] }) : undefined;

  let [before, after] = [0, 0];
  for (const line of block) {
    const old = line.type === 'insert' ? undefined : sides?.old[before++];
    const tokens = line.type === 'delete' ? old : sides?.new[after++];
    coloured.set(line, { language, tokens });
  }
}
