import { Refusal } from '#refusal';
import { HolderClient } from './attempts/holder-client.js';
import { attachTerminal, sessionName, tmux } from './attempts/tmux.js';
import { AttemptFolder } from './disk/attempt-folder.js';
import { RunnerFolder } from './disk/runner-folder.js';
import { GRACE_MS } from './holder-protocol.js';
import { kindOf } from './jobs/job-kinds.js';
import type { Executables } from './runner-context.js';

export interface AgentAtWork {
  card: string;
  /** The kind of round, "check", "demo", or a release's step. */
  kind: string;
  /** Its tmux session. */
  session: string;
}

/** The rounds and checks that are running on this machine, with or without a runner. */
export async function listAgentsAtWork(home: string): Promise<AgentAtWork[]> {
  const found = await findHolders(new RunnerFolder(home));
  for (const { holder } of found) holder.close();
  return found.map(({ agent }) => agent);
}

/** Stops every running job, and returns them. The runner pushes and reports them at its next start. */
export async function stopAgents(home: string, programs: Executables): Promise<AgentAtWork[]> {
  const folder = new RunnerFolder(home);
  const stops = (await findHolders(folder)).map(async ({ agent, holder }) => {
    const hangUp = () =>
      tmux(programs.tmux, folder, ['kill-session', '-t', `=${agent.session}`]).catch(() =>
        holder.close(),
      );
    const overdue = setTimeout(() => void hangUp(), 2 * GRACE_MS);
    holder.send({ type: 'stop' });
    await holder.closed;
    clearTimeout(overdue);
    return agent;
  });
  return Promise.all(stops);
}

/** Opens a job's tmux session on this terminal. `wanted` is a card's key or a session's name. */
export async function attachToAgent(home: string, programs: Executables, wanted?: string) {
  const all = await listAgentsAtWork(home);
  const [agent, ...others] = all.filter(
    ({ card, session }) => !wanted || card === wanted.toUpperCase() || session === wanted,
  );
  if (!agent) {
    const sentence = `No agent is at work${wanted ? ` on ${wanted}` : ''} on this machine; \`yardmaster card log --follow\` follows a round on any runner.`;
    throw new Refusal('NOT_FOUND', 'NO_AGENT', sentence);
  }
  if (others.length > 0) {
    const names = [agent, ...others].map(({ session, kind }) => `${session} (${kind})`).join(', ');
    const sentence = `Several agents are at work here; name one of ${names}.`;
    throw new Refusal('INVALID_ARGUMENT', 'SEVERAL_AGENTS', sentence);
  }
  if (!process.stdin.isTTY) {
    const sentence = `Attaching needs a terminal; use \`ssh -t\`, or \`yardmaster card log ${agent.card} --follow\`.`;
    throw new Refusal('FAILED_PRECONDITION', 'NO_TERMINAL', sentence);
  }
  await attachTerminal(programs.tmux, new RunnerFolder(home), agent.session);
}

async function findHolders(folder: RunnerFolder) {
  const found: { agent: AgentAtWork; holder: HolderClient }[] = [];
  for (const attempt of AttemptFolder.list(folder)) {
    // A holder that has written its outcome is exiting, but may still accept a connection.
    if (attempt.state.read()?.outcome) continue;
    const holder = await HolderClient.dial(attempt.socket);
    if (!holder) continue;
    const { card } = attempt.job;
    const session = sessionName(card, attempt.id);
    found.push({ holder, agent: { card, kind: kindOf(attempt.job).label, session } });
  }
  return found;
}
