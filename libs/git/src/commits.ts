import type { Git } from './git.js';

export interface Identity {
  name: string;
  email: string;
}

/** The identity in whose name Yardmaster writes a project's commits. */
export interface Committer extends Identity {
  /** Returns the armoured signature of a commit object. Without it, commits are not signed. */
  sign?: (commit: string) => Promise<string>;
}

export interface Authorship extends Identity {
  /** As git stores it: seconds since 1970, and the offset from UTC. */
  date: string;
}

export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  author: Authorship;
  committer: Authorship;
  message: string;
}

export interface NewCommit extends Pick<Commit, 'parents' | 'message'> {
  /** A tree, or a commit whose tree is used. */
  tree: string;
  /** Defaults to the committer. */
  author?: Authorship;
  /** The committer's date, which defaults to now. */
  date?: string;
}

export const DEFAULT_COMMITTER: Identity = { name: 'Yardmaster', email: 'yardmaster@localhost' };

const FIELDS = ['%H', '%T', '%P', '%an', '%ae', '%ad', '%cn', '%ce', '%cd', '%B'];
const TRAILER = /^[A-Za-z][\w-]*: \S/;

export const formatIdentity = ({ name, email }: Identity) => `${name} <${email}>`;

/** The commits of a range, such as `[head, '^' + base]`, with parents before their children. */
export async function readCommits(git: Git, revisions: string[]): Promise<Commit[]> {
  const format = [`--format=${FIELDS.join('%x00')}%x00`, '--date=raw', '--encoding=UTF-8'];
  const args = ['rev-list', '--reverse', '--topo-order', '--no-commit-header', ...format];
  const listed = await git.run([...args, '--stdin'], { input: revisions.join('\n') });
  const fields = listed.split('\0').reverse();
  const next = () => fields.pop() ?? '';
  const authorship = () => ({ name: next(), email: next(), date: next() });
  return Array.from({ length: Math.floor(fields.length / FIELDS.length) }, () => ({
    id: next().trim(),
    tree: next(),
    parents: next().split(' ').filter(Boolean),
    author: authorship(),
    committer: authorship(),
    message: next(),
  }));
}

/** Unlike `commit-tree`, this takes no identity from the machine, and can sign remotely. */
export async function writeCommit(git: Git, committer: Committer, commit: NewCommit) {
  const own = { ...committer, date: commit.date ?? `${Math.floor(Date.now() / 1000)} +0000` };
  const line = (who: Authorship) => `${formatIdentity(who)} ${who.date}`;
  const headers = [
    `tree ${await git.run(['rev-parse', '--verify', `${commit.tree}^{tree}`])}`,
    ...[...new Set(commit.parents)].map((parent) => `parent ${parent}`),
    `author ${line(commit.author ?? own)}`,
    `committer ${line(own)}`,
  ];
  const text = () => `${headers.join('\n')}\n\n${commit.message.trimEnd()}\n`;
  const signature = await committer.sign?.(text());
  if (signature) headers.push(`gpgsig ${signature.trim().replaceAll('\n', '\n ')}`);
  return git.run(['hash-object', '-t', 'commit', '-w', '--stdin'], { input: text() });
}

/** The lines such as `Co-authored-by: …` in the last paragraph of a message. */
export function trailersOf(message: string): string[] {
  const [, ...paragraphs] = message.trim().split(/\n\s*\n/);
  const lines = paragraphs.at(-1)?.split('\n') ?? [];
  const isTrailer = (line: string) => TRAILER.test(line);
  const belongs = (line: string) => isTrailer(line) || /^(\s|\(cherry picked from )/.test(line);
  return lines.every(belongs) ? lines.filter(isTrailer) : [];
}

/** Adds those of the trailers that the message lacks. */
export function withTrailers(message: string, trailers: string[]): string {
  const present = trailersOf(message);
  const seen = new Set(present.map((line) => line.toLowerCase()));
  const added = trailers.filter(
    (line) => !seen.has(line.toLowerCase()) && seen.add(line.toLowerCase()),
  );
  if (added.length === 0) return message;
  return `${message.trimEnd()}${present.length > 0 ? '\n' : '\n\n'}${added.join('\n')}\n`;
}
