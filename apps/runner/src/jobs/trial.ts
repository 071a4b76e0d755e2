import { closeSync, openSync, readSync, realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import which from 'which';
import { type CheckTask, type Outcome, Result } from '#contracts/dispatcher/v1/job';
import { splitPaths, toText } from '../checkouts/change.js';
import type { Checkout } from '../checkouts/checkout.js';
import { scan } from '../checkouts/scan.js';
import { summarise } from '../worktrees/set-up.js';
import { checkJob } from './commands.js';
import type { HolderJob, JobContext } from './job-kind.js';

const MOST_NAMED = 20;

/** How sh, bash, env, make and Node say that they could not find a program. */
const MISSED = [
  /([^\s:'"‘]+)['"’]?: (?:command )?(?:not found|No such file or directory|cannot execute|bad interpreter)/gi,
  /spawn (\S+) ENOENT/g,
];

const INVISIBLE = `xargs -0 sh -c 'for path; do [ -e "$path" ] || printf "%s\\0" "$path"; done' sh`;

/** A check of the base branch that also finds what an owner should know before the first card. */
export const trialJob = (task: CheckTask): HolderJob => ({
  ...checkJob(task),
  afterSetUp: recordLeftovers,
  finish: (ran, context) => withFindings(task, ran, context),
});

/** Records the files that the set-up command has left. */
async function recordLeftovers({ folder, checkout }: JobContext): Promise<void> {
  const launch = folder.launch.read();
  if (!launch?.commit) return;
  const { changes } = await scan(checkout, launch.commit);
  const names = summarise(changes).slice(0, MOST_NAMED).map(toText);
  folder.launch.write({ ...launch, leftovers: { names, count: changes.length } });
}

async function withFindings(task: CheckTask, ran: Outcome, { folder, checkout }: JobContext) {
  const { commit = '', leftovers, notes = [] } = folder.launch.read() ?? {};
  const failed = ran.result === Result.REJECTED || ran.hostRefused === true;
  const environmentFailed = folder.state.read()?.environmentFailed === true;
  const findings = {
    commit,
    setupFailed: failed && !!task.setupCommand && !leftovers && !environmentFailed,
    environmentFailed,
    leftovers: leftovers?.names ?? [],
    leftoverCount: leftovers?.count ?? 0,
    hiddenTools: failed ? await findHiddenTools(checkout, ran.outputTail) : [],
    checkoutProblems: notes,
  };
  return { ...ran, findings };
}

/** Finds the programs that the output says are missing, but that the runner's own user could run. */
async function findHiddenTools(checkout: Checkout, output: string) {
  const missed = MISSED.flatMap((pattern) => [...output.matchAll(pattern)]);
  const candidates = [...new Set(missed.map(([, name = '']) => name))]
    .flatMap((name) => filesOf(name).map((path) => ({ name, path })))
    .slice(0, MOST_NAMED);
  if (candidates.length === 0) return [];
  const input = Buffer.from(candidates.map(({ path }) => `${path}\0`).join('')).toString('latin1');
  const invisible = splitPaths(await checkout.run(INVISIBLE, { input })).map(toText);
  const hidden = candidates.filter(({ path }) => invisible.includes(path));
  return hidden.filter((tool) => tool === hidden.find(({ name }) => name === tool.name));
}

/** The file that a program really is, and the interpreter that its first line names. */
function filesOf(name: string): string[] {
  if (name.includes('/') && !isAbsolute(name)) return [];
  const found = which.sync(name, { nothrow: true });
  if (!found) return [];
  const path = realpathSync(found);
  const interpreter = /^#!\s*(\/\S+)/.exec(firstBytesOf(path))?.[1];
  return interpreter && which.sync(interpreter, { nothrow: true }) ? [path, interpreter] : [path];
}

function firstBytesOf(path: string): string {
  const bytes = Buffer.alloc(256);
  const file = openSync(path, 'r');
  try {
    return bytes.toString('utf8', 0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}
