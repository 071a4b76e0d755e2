import { watch } from 'node:fs';
import { join } from 'node:path';
import type { CallToolRequest } from '#contracts/gateway/v1/tool';
import { Loop } from '#loop';
import { retryUntilReachable } from '../gateway-client.js';
import type { Step, StepResult } from '../holder-protocol.js';
import type { HolderJob, JobContext } from '../jobs/job-kind.js';
import { fetchEnvironment } from '../jobs/environment.js';
import { hostsOf } from '../network/rules.js';
import { failure } from '../outcomes.js';
import type { HolderClient } from './holder-client.js';
import type { Reporter } from './reporter.js';
import type { TranscriptUploader } from './transcript-uploader.js';

/** Events wake the loops. The period only retries a failure, and notices a silent round. */
const BACKSTOP_MS = 15_000;

interface Supervision extends JobContext {
  kind: HolderJob;
  reporter: Reporter;
  transcript: TranscriptUploader;
}

/** Relays between a holder and the server, and pushes commits, until the holder exits or the runner detaches. */
export async function supervise(holder: HolderClient, context: Supervision): Promise<void> {
  const { folder, runner, signals, reporter, transcript, checkout, worktree } = context;
  const over = new AbortController();
  const onError = (err: unknown) => {
    if (over.signal.aborted || signals.fenced.aborted) return;
    runner.logger.warn({ err, card: folder.job.card }, 'Will try again');
  };
  const loop = (run: () => Promise<void>) => new Loop(run, { periodMs: BACKSTOP_MS, onError });
  const reports = loop(() => reporter.reportChanges());
  const uploads = loop(() => retryUntilReachable(over.signal, () => transcript.catchUp()));
  const messages = loop(messageRelay(holder, context, over.signal));
  const pushes = loop(() => pushBranch(context).then(catchUp));
  const watcher = worktree && watchCommits(checkout.path, pushes.wake);

  const catchUp = () => {
    reports.wake();
    uploads.wake();
  };
  holder.listen((message) => {
    if (message.type === 'changed') return catchUp();
    const answering =
      message.type === 'call'
        ? callTool(message.call, context, over.signal)
        : takeStep(message.step, context).finally(catchUp);
    void answering.then(
      (result) =>
        signals.detached.aborted || holder.send({ type: 'result', id: message.id, result }),
    );
  });
  holder.send({ type: 'attach' });
  signals.on('messages', messages.wake);
  messages.wake();
  // Reports and pushes begin once the job is under way, so that they do not slow its start.
  void holder.heard().then(pushes.wake);
  const end = () => (signals.detached.aborted ? holder.close() : holder.send({ type: 'stop' }));
  if (signals.stopped.aborted) end();
  for (const signal of [signals.stopped, signals.detached]) signal.addEventListener('abort', end);

  await holder.closed;
  over.abort();
  watcher?.close();
  // This does not wait for an upload under way. The attempt sends the rest when it closes.
  void uploads.stop();
  await Promise.all([reports, messages, pushes].map((each) => each.stop()));
}

/** Git creates HEAD.lock for every change of the current branch, so that file signals a commit. */
function watchCommits(path: string, onCommit: () => void) {
  try {
    const watcher = watch(join(path, '.git'), (_, name) => name === 'HEAD.lock' && onCommit());
    return watcher.on('error', () => watcher.close());
  } catch {
    // The agent has removed `.git`, which the runner repairs when the round ends.
    return undefined;
  }
}

async function pushBranch({ folder, signals, worktree, confirmLease }: JobContext): Promise<void> {
  if (signals.fenced.aborted) return;
  const objection = await worktree?.pushCommits(confirmLease);
  if (objection) folder.notice(`${objection.problem}; the commits wait in the worktree.`);
}

async function takeStep(step: Step, context: Supervision): Promise<StepResult> {
  try {
    if (step.name === 'set up') {
      await context.kind.afterSetUp?.(context, step);
      return {};
    }
    if (step.name === 'hosts') return { hosts: hostsOf(await fetchEnvironment(context)) };
    // This pushes first, so that the advice can include the repository's refusal of the last commit.
    await pushBranch(context).catch(() => undefined);
    return { advice: await context.worktree?.advise(step.keep) };
  } catch (error) {
    return { failure: failure(error) };
  }
}

function messageRelay(holder: HolderClient, context: Supervision, signal: AbortSignal) {
  const { folder, runner, signals } = context;
  const { token } = folder.assignment;
  let after = folder.launch.read()?.lastMessage ?? 0;
  return async () => {
    if (signals.lastMessage <= after) return;
    const list = () => runner.gateway.rounds.listMessages({ after }, { token, signal });
    const { messages } = await retryUntilReachable(signal, list);
    holder.send({ type: 'messages', messages });
    after = messages.at(-1)?.number ?? after;
  };
}

function callTool(call: CallToolRequest, { folder, runner }: JobContext, signal: AbortSignal) {
  const options = { token: folder.assignment.token, signal };
  return retryUntilReachable(signal, () => runner.gateway.tools.callTool(call, options)).catch(
    ({ message }: Error) => ({ text: message, refused: true, conclusion: undefined }),
  );
}
