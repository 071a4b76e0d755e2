import type { Workflow } from '#workflow';
import { Refused } from './refused.js';

/** What one control or form edits. Two people collide only if they change the same part. */
export interface Part<Value> {
  read: (workflow: Workflow) => Value;
  write: (workflow: Workflow, value: Value) => Workflow;
}

export function setting<Key extends keyof Workflow>(key: Key): Part<Workflow[Key]> {
  return {
    read: (workflow) => workflow[key],
    write: (workflow, value) => ({ ...workflow, [key]: value }),
  };
}

/** One of a list. Writing nothing removes it, and one that is not there is added at the end. */
export function itemOf<Item>(
  list: Part<Item[]>,
  find: (items: Item[]) => Item | undefined,
): Part<Item | undefined> {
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
  part: Part<Item | undefined>,
  key: Key,
): Part<Item[Key] | undefined> {
  return {
    read: (workflow) => part.read(workflow)?.[key],
    write(workflow, value) {
      const item = part.read(workflow);
      if (!item) throw Refused.because('Someone else has just removed this.');
      return part.write(workflow, { ...item, [key]: value });
    },
  };
}

/** Whether a list has one entry. */
export function entryOf<Entry>(list: Part<Entry[] | undefined>, entry: Entry): Part<boolean> {
  return {
    read: (workflow) => list.read(workflow)?.includes(entry) ?? false,
    write(workflow, present) {
      const others = list.read(workflow)?.filter((each) => each !== entry) ?? [];
      return list.write(workflow, present ? [...others, entry] : others);
    },
  };
}

/** A list in which no entry means every entry, spelt out, so that each can be ticked by itself. */
export function speltOut<Entry>(
  list: Part<Entry[] | undefined>,
  everyEntry: (workflow: Workflow) => readonly Entry[],
  whyNotNone: string,
): Part<Entry[] | undefined> {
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
