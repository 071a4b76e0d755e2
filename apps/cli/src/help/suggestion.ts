import type { Command } from 'commander';
import { descendantsOf, pathOf } from '../input/command-tree.js';

/** Words that other programs use for the same thing. */
const SYNONYMS = [
  ['add', 'create', 'new'],
  ['list', 'ls'],
  ['show', 'get', 'view', 'info'],
  ['edit', 'set', 'update'],
  ['remove', 'revoke', 'archive', 'delete', 'rm'],
  ['run', 'start'],
  ['move', 'mv'],
  ['watch', 'follow', 'tail', 'wait'],
];
const MOST = 3;

/** What a word that is no command of this group may mean: a synonym, or a command further down. */
export function meantBy(word: string, group: Command): string | undefined {
  const alike = SYNONYMS.find((words) => words.includes(word)) ?? [];
  const synonyms = group.commands.filter((command) => alike.includes(command.name()));
  const deeper = descendantsOf(group).filter((command) => command.name() === word);
  const names = [...synonyms, ...deeper].slice(0, MOST).map(pathOf);
  return new Intl.ListFormat('en', { type: 'disjunction' }).format(names) || undefined;
}
