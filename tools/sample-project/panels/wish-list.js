import { readdir, readFile } from 'node:fs/promises';

const folder = new URL('../wishes/', import.meta.url);

export const place = 90;

export function listOf(wishes) {
  const escape = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return `<ul>${wishes.map((wish) => `<li>${escape(wish.trim())}</li>`).join('')}</ul>`;
}

export async function render() {
  const names = await readdir(folder);
  const wishes = await Promise.all(names.map((name) => readFile(new URL(name, folder), 'utf8')));
  return `<h2>Wish list</h2>${listOf(wishes)}`;
}
