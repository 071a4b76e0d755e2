import { LRUCache } from 'lru-cache';
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Git, type Identity } from '#git';

/** An entry expires, because a new file that an old one includes changes no file that is watched. */
const known = new LRUCache<string, { user: Identity; files: string[]; stamp: string }>({
  max: 1000,
  ttl: 10 * 60_000,
});

const changeTimeOf = (file: string) => (existsSync(file) ? statSync(file).ctimeMs : 0);

/**
 * Reads the user from a local repository's git config. Every job asks, and starting a process holds
 * up the whole service, so git runs again only once one of its config files has changed.
 */
export async function localUser(repository: string): Promise<Identity> {
  const last = known.get(repository);
  if (last && last.stamp === last.files.map(changeTimeOf).join()) return last.user;
  const settled = Date.now() - 1000;
  const args = ['config', '--show-origin', '--null', '--list'];
  const listed = await new Git(repository).run(args);
  // Yardmaster's own values come from the command line, and not from a file.
  const settings = [...listed.matchAll(/(?<=^|\0)file:([^\0]+)\0([^\n\0]+)\n?([^\0]*)/g)];
  const value = (key: string) => settings.findLast(([, , name]) => name === key)?.[3] ?? '';
  const user = { name: value('user.name'), email: value('user.email') };
  const xdg = process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config');
  const read = new Set(settings.map(([, file = '']) => resolve(repository, file)));
  const files = [...read, join(homedir(), '.gitconfig'), join(xdg, 'git/config')];
  const times = files.map(changeTimeOf);
  // A file that has just changed may have done so after git read it.
  if (Math.max(...times) < settled) known.set(repository, { user, files, stamp: times.join() });
  return user;
}
