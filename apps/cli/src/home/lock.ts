import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOME, inHome, unusableHome } from './files.js';
import { identify, isAlive } from './process-identity.js';

const LOCK = inHome('run', 'lock');

/**
 * Claims the home folder for this process, and returns a function that gives it up.
 *
 * The lock is a folder with one file, named for its holder. A rename replaces only an empty folder,
 * and a dead holder's file is removed by name, so of two that start together exactly one wins.
 */
export function lockHome(): () => void {
  const mine = `${process.pid}_${identify(process.pid)?.birth}`;
  const claim = prepareClaim(mine);
  while (!tryAcquire(claim)) {
    for (const holder of readdirSync(LOCK)) {
      const [pid, birth = ''] = holder.split('_');
      if (isAlive({ pid: Number(pid), birth })) {
        rmSync(claim, { recursive: true });
        throw new Error(
          `Yardmaster is already running in ${HOME} (process ${pid}); use that one, stop it, or set YARDMASTER_HOME to another folder.`,
        );
      }
      rmSync(join(LOCK, holder), { force: true });
    }
  }
  return () => rmSync(join(LOCK, mine), { force: true });
}

function prepareClaim(holder: string): string {
  try {
    mkdirSync(inHome('run'), { recursive: true, mode: 0o700 });
    const claim = mkdtempSync(`${LOCK}-`);
    writeFileSync(join(claim, holder), '');
    return claim;
  } catch (error) {
    throw unusableHome((error as Error).message);
  }
}

function tryAcquire(claim: string): boolean {
  try {
    renameSync(claim, LOCK);
    return true;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOTEMPTY' || code === 'EEXIST') return false;
    throw unusableHome(message);
  }
}
