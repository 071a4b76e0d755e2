import type { Workflow } from '#workflow';
import { Refused } from './refused.js';

/**
 * A lens reads and writes the part of the workflow that one control or form edits. Two people
 * collide only if they change the same part.
 */
export interface Lens<Value> {
  read: (workflow: Workflow) => Value;
  write: (workflow: Workflow, value: Value) => Workflow;
}

export function setting<Key extends keyof Workflow>(key: Key): Lens<Workflow[Key]> {
  return {
    read: (workflow) => workflow[key],
    write: (workflow, value) => ({ ...workflow, [key]: value }),
  };
}

/** A lens on one item of a list. Writing undefined removes it, and a new one is appended. */
export function itemOf<Item>(
  list: Lens<Item[]>,
  find: (items: Item[]) => Item | undefined,
): Lens<Item | undefined> {
  return {
    read: (workflow) => find(list.read(workflow)),
    write(workflow, item) {
      const items = list.read(workflow);
      const old = find(items);
      const at = old ? items.indexOf(old) : items.length;
      return list.write(workflow, items.toSpliced(at, 1, ...(item ? [item] : [])));
    },
  };
}

export function fieldOf<Item, Key extends keyof Item>(
  lens: Lens<Item | undefined>,
  key: Key,
): Lens<Item[Key] | undefined> {
  return {
    read: (workflow) => lens.read(workflow)?.[key],
    write(workflow, value) {
      const item = lens.read(workflow);
      if (!item) throw Refused.because('Someone else has just removed this.');
      return lens.write(workflow, { ...item, [key]: value });
    },
  };
}

/** A lens on whether a list includes an entry. */
export function entryOf<Entry>(list: Lens<Entry[] | undefined>, entry: Entry): Lens<boolean> {
  return {
    read: (workflow) => list.read(workflow)?.includes(entry) ?? false,
    write(workflow, present) {
      const others = list.read(workflow)?.filter((each) => each !== entry) ?? [];
      return list.write(workflow, present ? [...others, entry] : others);
    },
  };
}

/**
 * A lens for a list that means "all" when it is empty. It reads as the full list then, so that each
 * entry can be ticked by itself.
 */
export function emptyMeansAll<Entry>(
  list: Lens<Entry[] | undefined>,
  everyEntry: (workflow: Workflow) => readonly Entry[],
  whyNotNone: string,
): Lens<Entry[] | undefined> {
  return {
    read(workflow) {
      const entries = list.read(workflow);
      return entries?.length === 0 ? [...everyEntry(workflow)] : entries;
    },
    write(workflow, ticked) {
      const all = everyEntry(workflow);
      const entries = all.filter((entry) => ticked?.includes(entry));
      if (entries.length === 0) throw Refused.because(whyNotNone);
      return list.write(workflow, entries.length === all.length ? [] : entries);
    },
  };
}
