import { stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Git, GitError } from '#git';
import { Refusal } from '#refusal';
import { listWorktrees } from './checkouts.js';

const REMEDY = 'give an absolute path, or a URL that begins with https://, ssh:// or git@';
const SCHEMES = ['https:', 'http:', 'ssh:', 'git:'];
/** `user@host:path`, but not `transport::address`, which would have git run a program. */
const SCP_STYLE = /^(\w[^@/:]*@)?\w[\w.-]*:(?!:)/;

export interface Location {
  /** A URL, or the absolute path of a bare repository or of a main checkout. */
  url: string;
  /** A person works in a checkout, so its HEAD says little about the default branch. */
  isCheckout: boolean;
}

export const badRepository = (sentence: string) =>
  new Refusal('INVALID_ARGUMENT', 'REPOSITORY', sentence);

/** Turns what a person typed into something that is safe to store and to hand to git. */
export async function locate(typed: string): Promise<Location> {
  const text = typed.trim();
  if (!text) throw badRepository(`No repository was named; ${REMEDY}.`);
  if (isAbsolute(text)) return locatePath(text);
  // No refusal may repeat a credential, so this check comes before any that quotes the text.
  if (/^(https?:\/\/[^/]*@|(\w+:\/\/)?[^/:@]*:(?!\/\/)[^/]*@)/i.test(text)) {
    throw badRepository(
      "The URL holds a user name or password, which everyone in the project could read; leave it out, and give it as the forge's token or to git's credential helper.",
    );
  }
  if (text.startsWith('-')) {
    throw badRepository(`"${text}" looks like an option, not a repository; ${REMEDY}.`);
  }
  if (text.includes('://')) return locateUrl(text);
  if (SCP_STYLE.test(text)) return { url: text, isCheckout: false };
  throw badRepository(`"${text}" is a relative path, which the server cannot place; ${REMEDY}.`);
}

async function locateUrl(text: string): Promise<Location> {
  const url = URL.parse(text);
  if (url?.protocol === 'file:' && !url.host) return locatePath(fileURLToPath(url));
  if (url && SCHEMES.includes(url.protocol) && !/\s/.test(text)) {
    return { url: text, isCheckout: false };
  }
  throw badRepository(`That is not a URL of a git repository; ${REMEDY}.`);
}

async function locatePath(path: string): Promise<Location> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isDirectory()) {
    throw badRepository(`There is no folder ${path} on the server; check the path.`);
  }
  try {
    // A subfolder or a linked worktree may go away, so the project takes the repository itself.
    const [main] = await listWorktrees(new Git(path));
    return { url: main?.path ?? path, isCheckout: !main?.bare };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw badRepository(
      error.message.startsWith('not a git repository')
        ? `${path} is not a git repository; run \`git init\` and commit there, or name another folder.`
        : `Git cannot open ${path} (${error.message}); let the user who runs Yardmaster own it.`,
    );
  }
}
