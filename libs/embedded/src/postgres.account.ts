import { execa } from 'execa';
import { stat } from 'node:fs/promises';
import { Refusal } from '#refusal';
import type { Account } from './spawn.js';

/**
 * Who runs Postgres in this folder, unless that is this process's own user. Postgres refuses root,
 * so root runs it as the folder's owner, and first gives away a folder that is its own.
 */
export async function accountFor(folder: string): Promise<Account | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  if ((await stat(folder)).uid === 0) await giveAway(folder);
  const { uid, gid } = await stat(folder);
  return { uid, gid };
}

async function giveAway(folder: string) {
  for (const user of ['postgres', 'nobody']) {
    const group = await execa('id', ['-g', user], { reject: false });
    if (group.failed) continue;
    const chown = await execa('chown', ['-R', `${user}:${group.stdout}`, folder], {
      reject: false,
    });
    if (!chown.failed) return;
  }
  throw new Refusal(
    'FAILED_PRECONDITION',
    'NO_ACCOUNT_FOR_POSTGRES',
    `Postgres does not run as root, and ${folder} cannot be given to the user postgres or nobody; start as an ordinary user, or set YARDMASTER_DATABASE_URL to a server of your own.`,
  );
}
