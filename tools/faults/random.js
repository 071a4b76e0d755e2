import { createHash } from 'node:crypto';

/**
 * Choices that depend only on their names, such as a seed and a card's number. What one part of a
 * run draws therefore does not change with how far another has come.
 */
export function randomFor(...names) {
  let drawn = 0;
  const next = () =>
    createHash('sha256').update(`${names} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    chance: (share) => next() < share,
    between: (least, most) => least + Math.floor(next() * (most - least)),
    pick: (list) => list[Math.floor(next() * list.length)],
    shuffle: (list) =>
      list
        .map((item) => ({ item, place: next() }))
        .sort((one, other) => one.place - other.place)
        .map(({ item }) => item),
  };
}
