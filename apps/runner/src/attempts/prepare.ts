import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../checkouts/checkout.js';
import { planRecording } from '../demos/recording.plan.js';
import { noteHolding } from '../disk/card.holding.js';
import type { Plan } from '../holder/holder.protocol.js';
import type { Machine } from '../machine.js';
import type { Access } from '../sandbox/sandbox.js';
import type { AttemptFolder } from './attempt.folder.js';
import { orderSupplies, type Supplies } from './supplies.js';
import { fillWorkplace, findWorkplace } from './workplace.js';

/** Readies the checkout and all else that a job needs, side by side, and plans the holder's work. */
export async function prepare(folder: AttemptFolder, machine: Machine, signal: AbortSignal) {
  if (folder.job.round) noteHolding(machine.folder, folder.job);
  const found = findWorkplace(folder, machine, signal);
  const filled = found.then((workplace) => fillWorkplace(workplace, folder.job, signal));
  try {
    const [workplace, supplies, { savedRef, notes, commit, hasWork }] = await Promise.all([
      found,
      orderSupplies(folder, machine, signal),
      filled,
    ]);
    signal.throwIfAborted();
    const plan = { ...planOf(folder, workplace.checkout, supplies, machine), hasWork };
    if (savedRef)
      folder.notice(`Earlier work that could not stay on the branch is in ${savedRef}.`);
    for (const note of notes) folder.notice(note);
    const brief = plan.agent?.brief;
    if (brief) workplace.worktree?.follow(brief);
    const { repository } = workplace.checkout.origin;
    const lastMessage = brief?.lastMessage ?? 0;
    folder.launch.write({ repository, lastMessage, savedRef, notes, commit });
    return { workplace, plan };
  } finally {
    // Git must be out of the worktree before a failure hands that to the next job.
    await Promise.allSettled([filled]);
  }
}

function planOf(
  folder: AttemptFolder,
  checkout: Checkout,
  [briefed, { variables }, kit]: Supplies,
  machine: Machine,
): Plan {
  const { job, assignment } = folder;
  const { home } = checkout;
  for (const path of [home, folder.scratch]) mkdirSync(path, { recursive: true });
  const confine = ({ readable = [], writable = [], env }: Partial<Access> = {}) =>
    machine.sandbox.confine({
      ...checkout.access,
      readable: [...checkout.access.readable, ...readable],
      writable: [...checkout.access.writable, home, ...writable],
      env: {
        // The Demo env is not for a recording's set-up command.
        ...(!job.demo && variables),
        ...{ ...checkout.access.env, HOME: home, YARDMASTER_CARD: job.card },
        ...env,
      },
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
