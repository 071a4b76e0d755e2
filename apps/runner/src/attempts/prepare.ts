import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Job } from '#contracts/dispatcher/v1/job';
import { planRecording } from '../demos/recording.plan.js';
import { noteHolding } from '../disk/card.holding.js';
import { segment } from '../disk/runner.folder.js';
import { throughOutages } from '../gateway.client.js';
import type { Plan } from '../holder/holder.protocol.js';
import type { Machine } from '../machine.js';
import type { Access } from '../sandbox/sandbox.js';
import { whenAborted } from '../when-aborted.js';
import type { Checkout } from '../worktrees/checkout.js';
import type { Heads } from '../worktrees/mirror.js';
import { requireCommit } from '../worktrees/starting-point.js';
import type { Workplace } from '../worktrees/worktrees.js';
import type { AttemptFolder } from './attempt.folder.js';
import type { Supplies } from './supplies.js';

/** Asks where the job's repository is, unless the attempt has already been started there. */
export async function findWorkplace(
  folder: AttemptFolder,
  { gateway, worktrees }: Machine,
  signal: AbortSignal,
): Promise<Workplace> {
  const { job, scratch } = folder;
  const ask = () => gateway.repositories.getRepository({ project: job.project }, { signal });
  const repository = folder.launch.read()?.repository ?? (await throughOutages(signal, ask));
  return worktrees.workplace(job, repository, join(scratch, 'checkout'));
}

/** Readies the checkout, and plans the holder's work. */
export async function prepare(
  folder: AttemptFolder,
  workplace: Workplace,
  { fromServer, ahead }: Supplies,
  machine: Machine,
  signal: AbortSignal,
): Promise<Plan> {
  const { job, assignment } = folder;
  const { checkout } = workplace;
  if (job.round) noteHolding(machine.folder, job);
  // Git must be out of the worktree before a failure hands that to the next job.
  const savedRef = await fill(workplace, job, ahead, signal);
  const [briefed, { variables }, kit] = await fromServer;
  signal.throwIfAborted();

  if (savedRef) folder.notice(`Earlier work that could not stay on the branch is in ${savedRef}.`);
  folder.launch.write({
    repository: checkout.mirror.repository,
    commitSubject: briefed?.brief.commitSubject || job.card,
    lastMessage: briefed?.brief.lastMessage ?? 0,
    savedRef,
  });

  const home = job.round
    ? join(machine.folder.agentHomes(job.project, job.card), segment(job.round.kind))
    : join(folder.scratch, 'home');
  for (const path of [home, folder.scratch]) mkdirSync(path, { recursive: true });
  const confine = ({ readable = [], writable = [], env }: Partial<Access> = {}) =>
    machine.sandbox.confine({
      ...checkout.access,
      readable: [...checkout.access.readable, ...readable],
      writable: [...checkout.access.writable, home, ...writable],
      // The Demo env is not for a recording's set-up command.
      env: { ...(!job.demo && variables), HOME: home, YARDMASTER_CARD: job.card, ...env },
    });
  const shell = confine({ env: job.deploy?.variables });
  const plan = { folder: folder.path, job, since: assignment.time, shell };
  // The plan reaches the holder through its socket, so no file has these.
  const masked = [assignment.token, ...Object.values(variables)];
  if (job.demo) {
    const recording = planRecording(folder, machine, variables, confine);
    return { ...plan, recording, secrets: masked };
  }
  if (!job.round || !briefed) return { ...plan, secrets: masked };

  const places = { folder: machine.folder, home, scratch: join(folder.scratch, 'program') };
  const {
    argv,
    secrets = [],
    ...needs
  } = machine.programs.find(job.round.program).equip(job.round, places);
  const env = { ...needs.env, ...kit?.env, YARDMASTER_ROUND_KIND: job.round.kind };
  const readable = [...(needs.readable ?? []), ...(kit?.readable ?? [])];
  const confinement = confine({ ...needs, readable, env });
  const brief = { ...briefed.brief, text: briefed.brief.text + (kit?.lesson ?? '') };
  const exposed = machine.sandbox.problem !== undefined && !machine.settings.disposable;
  const askFirst = job.round.askFirst || exposed;
  const agent = { ...briefed, brief, askFirst, argv, confinement, costFile: `${home}.cost.json` };
  return { ...plan, agent, secrets: [...masked, ...secrets] };
}

/** Returns the ref of any earlier work that had to make way. */
async function fill(
  { checkout, worktree }: Workplace,
  job: Job,
  ahead: Supplies['ahead'],
  signal: AbortSignal,
) {
  const { mirror } = checkout;
  const stillHolds = ahead && isDeepStrictEqual(ahead.repository, mirror.repository);
  // The fetch is shared with other jobs, so a stop leaves it running.
  const heads = await Promise.race([
    stillHolds ? ahead.heads : mirror.fetch(),
    whenAborted(signal),
  ]);
  if (!heads) return undefined;
  if (worktree && job.round) return (await worktree.prepare(job.round, heads)).savedRef;
  await fillThrowaway(checkout, job, heads);
  return undefined;
}

async function fillThrowaway(checkout: Checkout, job: Job, heads: Heads) {
  const { card, round, check, deploy, demo } = job;
  const branch = (round ?? check ?? demo)?.branch || checkout.mirror.repository.baseBranch;
  // After a squash no branch leads to the commit, but the repository still has it.
  if (demo) await checkout.mirror.fetchCommit(demo.commit);
  const named = (check ?? deploy ?? demo)?.commit ?? round?.startCommit;
  const commit = named
    ? await requireCommit(checkout.mirror, named, card)
    : (heads.branches.get(branch) ?? heads.base);
  await checkout.place(heads.base, { branch, commit });
}
