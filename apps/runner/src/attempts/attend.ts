import { watch } from 'node:fs';
import { join } from 'node:path';
import type { CallToolRequest, CallToolResponse } from '#contracts/gateway/v1/tool';
import { Loop } from '#loop';
import { throughOutages } from '../gateway.client.js';
import type { Step, StepResult } from '../holder/holder.protocol.js';
import type { Machine } from '../machine.js';
import { failure } from '../outcome.js';
import { noteLeftovers } from '../trials/trial.js';
import type { Worktree } from '../worktrees/worktree.js';
import type { Workplace } from '../worktrees/worktrees.js';
import type { AttemptFolder } from './attempt.folder.js';
import type { HolderClient } from './holder.client.js';
import type { Orders } from './orders.js';
import type { Reporter } from './reporter.js';
import type { TranscriptUploader } from './transcript.uploader.js';

/** Everything here is woken by what it waits for; the period is for tries that failed, and for silence. */
const BACKSTOP_MS = 15_000;

export interface AttemptContext {
  folder: AttemptFolder;
  machine: Machine;
  orders: Orders;
  reporter: Reporter;
  transcript: TranscriptUploader;
}

/** Connects a holder to the board until it exits or the runner leaves. */
export async function attend(
  holder: HolderClient,
  workplace: Workplace,
  context: AttemptContext,
): Promise<void> {
  const { folder, machine, orders, reporter, transcript } = context;
  const over = new AbortController();
  const onError = (err: unknown) => {
    if (over.signal.aborted || orders.lost.aborted) return;
    machine.logger.warn({ err, card: folder.job.card }, 'Will try again');
  };
  const loop = (pass: () => Promise<void>) => new Loop(pass, { periodMs: BACKSTOP_MS, onError });
  const reports = loop(() => reporter.reportChanges());
  const uploads = loop(() => throughOutages(over.signal, () => transcript.catchUp()));
  const messages = loop(messageRelay(holder, context, over.signal));
  const pushes = loop(() => pushBranch(context).then(catchUp));
  const watcher = reporter.worktree && watchCommits(reporter.worktree, pushes.wake);

  const catchUp = () => {
    reports.wake();
    uploads.wake();
  };
  holder.listen((message) => {
    if (message.type === 'changed') return catchUp();
    const answering =
      message.type === 'call'
        ? callTool(message.call, context, over.signal)
        : takeStep(message.step, workplace, context).finally(catchUp);
    void answering.then(
      (result) => orders.left.aborted || holder.send({ type: 'result', id: message.id, result }),
    );
  });
  holder.send({ type: 'attach' });
  orders.on('messages', messages.wake);
  for (const each of [reports, uploads, messages, pushes]) each.wake();
  machine.holders.warm();
  const end = () => (orders.left.aborted ? holder.close() : holder.send({ type: 'stop' }));
  if (orders.ended.aborted) end();
  for (const signal of [orders.ended, orders.left]) signal.addEventListener('abort', end);

  await holder.closed;
  over.abort();
  watcher?.close();
  // An upload under way holds up nothing: the attempt sends the rest in its own time.
  void uploads.stop();
  await Promise.all([reports, messages, pushes].map((each) => each.stop()));
}

/** Git locks HEAD for every change of the branch that it is on, and unlocks it afterwards. */
function watchCommits({ checkout }: Worktree, onCommit: () => void) {
  try {
    const watcher = watch(
      join(checkout.path, '.git'),
      (_, name) => name === 'HEAD.lock' && onCommit(),
    );
    return watcher.on('error', () => watcher.close());
  } catch {
    // The agent has removed the folder, which is mended when the round ends.
    return undefined;
  }
}

async function pushBranch({ folder, orders, reporter }: AttemptContext): Promise<void> {
  if (orders.lost.aborted) return;
  const objection = await reporter.worktree?.pushCommits(reporter.confirmLease);
  if (objection) folder.notice(`${objection.problem}; the commits wait in the worktree.`);
}

async function takeStep(
  step: Step,
  { checkout, worktree }: Workplace,
  context: AttemptContext,
): Promise<StepResult> {
  const { folder } = context;
  try {
    if (step.name === 'finishing') {
      // The agent should hear the repository's answer to its last commit.
      await pushBranch(context).catch(() => undefined);
      return { advice: await worktree?.advise(step.keep) };
    }
    if (!worktree) await noteLeftovers(folder, checkout);
    for (const notice of (await worktree?.noteSetUp()) ?? []) folder.notice(notice);
    return {};
  } catch (error) {
    return { failure: failure(error) };
  }
}

function messageRelay(holder: HolderClient, context: AttemptContext, signal: AbortSignal) {
  const { folder, machine, orders } = context;
  const { token } = folder.assignment;
  let after = folder.launch.read()?.lastMessage ?? 0;
  return async () => {
    if (orders.lastMessage <= after) return;
    const list = () => machine.gateway.rounds.listMessages({ after }, { token, signal });
    const { messages } = await throughOutages(signal, list);
    holder.send({ type: 'messages', messages });
    after = messages.at(-1)?.number ?? after;
  };
}

function callTool(
  call: CallToolRequest,
  { folder, machine }: AttemptContext,
  signal: AbortSignal,
): Promise<CallToolResponse> {
  const options = { token: folder.assignment.token, signal };
  return throughOutages(signal, () => machine.gateway.tools.callTool(call, options)).catch(
    ({ message }: Error) => ({ text: message, refused: true, conclusion: undefined }),
  );
}
