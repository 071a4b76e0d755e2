import { Refusal } from '#refusal';
import { RunnerFolder } from '../disk/runner-folder.js';
import { Programs } from '../programs/programs.js';
import { readSettings } from '../settings.js';
import type { Account } from './account.js';
import { isKey } from './key-store.js';

const programsIn = (home: string) =>
  new Programs(new RunnerFolder(home), readSettings(home).programs);

/** This machine's agent programs, as a runner that is started from this process would offer them. */
export const listAgentPrograms = (home: string) =>
  programsIn(home)
    .offers()
    .filter(({ name }) => name !== 'command');

/** Stores a key, and returns the name that it has. `read` is called once the program is known to take one. */
export async function logIn(
  home: string,
  program: string,
  { name: given, read }: { name?: string; read: () => Promise<string> },
): Promise<string> {
  const { signIn, store } = accountOf(home, program);
  if (given !== undefined) signIn.nameFor('', given);
  const key = keyIn(await read());
  const name = signIn.nameFor(key, given);
  RunnerFolder.create(home);
  store.write({ ...(signIn.several && store.read()), [name]: key });
  return name;
}

/** Removes the program's stored keys, or only the named one, and says whether there was any. */
export function logOut(home: string, program: string, given?: string): boolean {
  const { signIn, store } = accountOf(home, program);
  if (given === undefined) {
    const existed = store.changedAt > 0;
    store.write({});
    return existed;
  }
  const { [signIn.nameFor('', given)]: removed, ...others } = store.read();
  if (removed) store.write(others);
  return removed !== undefined;
}

function accountOf(home: string, program: string): Account {
  const takingKeys = [...programsIn(home).accounts].filter(
    ([, { signIn }]) => signIn.variables.length > 0,
  );
  const account = new Map(takingKeys).get(program);
  if (account) return account;
  const sentence = `There is no agent program of that name that takes a key; choose one of ${takingKeys.map(([name]) => name).join(', ')}.`;
  throw new Refusal('INVALID_ARGUMENT', 'UNKNOWN_PROGRAM', sentence);
}

/** `trim` also removes a byte order mark. */
function keyIn(text: string): string {
  const key = text.trim();
  const refuse = (sentence: string) => new Refusal('INVALID_ARGUMENT', 'BAD_KEY', sentence);
  if (!key) throw refuse('No key was given; paste one at the prompt, or pipe it in.');
  if (isKey(key) && !/^["'{]|^[A-Z_]+_(KEY|TOKEN|BEDROCK)=/.test(key)) return key;
  throw refuse(
    'That is not a key alone; give it on one line, with no name, quotes or space inside it.',
  );
}
