import { createHash } from 'node:crypto';

export type Random = ReturnType<typeof randomFor>;

/**
 * Makes choices that depend only on their names, such as a seed and a card's number. What one part of a
 * run draws therefore does not change with how far another has come.
 */
export function randomFor(...names: (string | number)[]) {
  let drawn = 0;
  const next = () =>
    createHash('sha256').update(`${names.join()} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    chance: (share: number) => next() < share,
    between: (least: number, most: number) => least + Math.floor(next() * (most - least)),
    pick: <T>(list: readonly T[]) => list[Math.floor(next() * list.length)] as T,
    shuffle: <T>(list: T[]) =>
      list
        .map((item) => ({ item, place: next() }))
        .sort((one, other) => one.place - other.place)
        .map(({ item }) => item),
  };
}
