import { join } from 'node:path';
import getPort from 'get-port';
import pRetry from 'p-retry';
import type { JobEnvironment } from '#contracts/board/v1/environment';
import { type Outcome, Result, type RoundTask } from '#contracts/dispatcher/v1/job';
import { Refusal } from '#refusal';
import { listPaths } from '../checkouts/change.js';
import { demoAuthoringFor } from '../demos/authoring.js';
import { recordCardUse } from '../disk/card-records.js';
import { retryUntilReachable } from '../gateway-client.js';
import type { SetUpReport } from '../holder-protocol.js';
import { failure, outcome } from '../outcomes.js';
import { HeldBack } from '../repositories/held-back.js';
import type { Heads } from '../repositories/origin.js';
import { JOB_PORTS } from '../sandbox/environment.js';
import { changesCheckout } from './environment.js';
import type { HolderJob, JobContext, PreparedJob } from './job-kind.js';
import { prepareCheckout, throwawayClone } from './preparation.js';

/** These retries outlast a brief failure of the forge, or a push that crossed somebody else's. */
const PUSH_RETRIES = { retries: 2, minTimeout: 300 };

/** Runs an agent. Only a work round uses the card's worktree, and only its commits are pushed. */
export function roundJob(task: RoundTask, cardWorktree?: string): HolderJob {
  const worktree = task.kind === 'work' ? cardWorktree : undefined;
  return {
    label: task.kind,
    hasAgent: true,
    worktree,
    home: task.kind,
    prepare: (context) => prepare(task, context),
    run: {
      title: 'round',
      setupCommand: task.setupCommand,
      setUpFailure: Result.FAILED,
      defaultSeconds: 2 * 60 * 60,
      timeoutResult: Result.FAILED,
      timeoutRemedy: 'raise the limit or split the card',
    },
    afterSetUp: worktree ? recordSetUp : undefined,
    finish(ran, context) {
      const { runner, folder } = context;
      if (ran.signInRefused) {
        runner.programs.noteRefusal(task.program, ran.summary, folder.assignment.time);
      }
      return deliver(task, ran, context);
    },
  };
}

async function prepare(task: RoundTask, context: JobContext): Promise<PreparedJob> {
  const { folder, runner, signals, checkout, worktree } = context;
  recordCardUse(runner.folder, folder.job);
  const inputs = Promise.all([
    fetchBriefAndTools(task, context),
    task.kind === 'work' ? demoAuthoringFor(folder, runner, signals.stopped) : undefined,
  ]);
  const fill = worktree
    ? (heads: Heads, settings: JobEnvironment) =>
        worktree.prepare(task, heads, folder.job, !!task.setupCommand || changesCheckout(settings))
    : throwawayClone(context, { branch: task.branch, commit: task.startCommit });
  const prepared = await prepareCheckout(context, fill, { alongside: inputs });
  const { ready, environment, variables } = prepared;
  const [[brief, { tools }], demo] = await inputs;

  const { home } = checkout;
  const modelPort = runner.sandbox.programs
    ? JOB_PORTS.model
    : await getPort({ host: '127.0.0.1' });
  const command = runner.programs.prepare(task, {
    folder: runner.folder,
    home,
    scratch: join(folder.scratch, 'program'),
    modelUrl: `http://127.0.0.1:${modelPort}`,
  });
  const { argv, model, secrets = [], allowedHosts, deniedHosts, ...access } = command;
  const env = { ...access.env, ...demo?.env, YARDMASTER_ROUND_KIND: task.kind };
  const readable = [...(access.readable ?? []), ...(demo?.readable ?? [])];
  const exposed = runner.sandbox.problem !== undefined && !runner.settings.disposable;
  const agent = {
    task,
    argv,
    confinement: environment.confine(variables, { ...access, readable, env }),
    brief: { ...brief, text: brief.text + (demo?.instructions ?? '') },
    tools,
    askFirst: task.askFirst || exposed,
    costFile: `${home}.cost.json`,
    modelPort,
    model,
  };
  worktree?.setCommitMessage(brief);
  return {
    ...ready,
    ...environment.spec(variables),
    network: environment.network(allowedHosts, deniedHosts),
    secrets: [...ready.secrets, ...secrets],
    agent,
  };
}

async function fetchBriefAndTools(task: RoundTask, { folder, runner, signals }: JobContext) {
  const problem = runner.programs.find(task.program).problem(runner.folder);
  if (problem) throw new Refusal('FAILED_PRECONDITION', 'PROGRAM_UNUSABLE', problem);
  const options = { token: folder.assignment.token, signal: signals.stopped };
  return Promise.all([
    retryUntilReachable(options.signal, () => runner.gateway.rounds.getBrief({}, options)),
    retryUntilReachable(options.signal, () => runner.gateway.tools.listTools({}, options)),
  ]);
}

/** Set-up's files can be told from the agent's work only if the runner sees them before the agent starts. */
async function recordSetUp({ folder, worktree }: JobContext, report: SetUpReport): Promise<void> {
  for (const notice of (await worktree?.recordSetUp(report)) ?? []) folder.notice(notice);
}

/** Gets a work round's commits onto its branch. The round fails if finished work does not get there. */
async function deliver(task: RoundTask, ran: Outcome, context: JobContext): Promise<Outcome> {
  const { folder, signals, worktree, confirmLease } = context;
  const launch = folder.launch.read();
  if (!worktree || !launch) return ran;
  const finished = ran.result === Result.SUCCEEDED;

  const { snapshot, objection, conflict, savedRef } = await pRetry(
    () => worktree.deliver(finished, confirmLease),
    { ...PUSH_RETRIES, signal: signals.fenced },
  );
  const notes = [];
  if (finished && !objection && !conflict && snapshot.uncommitted.length > 0) {
    notes.push(
      `Committed what the agent had left uncommitted: ${listPaths(snapshot.uncommitted)}.`,
    );
  }
  if (worktree.leftOut.length > 0) {
    notes.push(
      `Left out of the agent's commits, because it had not changed them itself: ${listPaths(worktree.leftOut)}.`,
    );
  }
  if (finished && snapshot.inStores.length > 0) {
    notes.push(
      `Left out, because they lie in a folder that set-up made: ${listPaths(snapshot.inStores)}.`,
    );
  }
  if (!finished && objection) notes.push(`${objection.problem}; the work stays on the runner.`);
  for (const note of notes) folder.notice(note);

  const details = {
    notes: [...(launch.notes ?? []), ...notes],
    savedRef: savedRef ?? launch.savedRef,
  };
  if (finished && conflict) {
    const where = savedRef ? `is saved as ${savedRef}` : 'stays on the runner';
    const sentence = `The agent's work conflicts with what was pushed to ${task.branch} meanwhile, and ${where}; run the card again.`;
    return { ...outcome(Result.FAILED, sentence), ...details };
  }
  return { ...(finished && objection ? failure(new HeldBack(objection)) : ran), ...details };
}
