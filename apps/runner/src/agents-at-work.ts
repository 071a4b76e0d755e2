import { AttemptFolder } from './attempts/attempt.folder.js';
import { HolderClient } from './attempts/holder.client.js';
import { sessionName, tmux } from './attempts/tmux.js';
import { RunnerFolder } from './disk/runner.folder.js';
import { GRACE_MS } from './holder/holder.protocol.js';
import type { Executables } from './machine.js';

export interface AgentAtWork {
  card: string;
  /** The kind of round, or "check". */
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

/** Resolves to those it ended. The runner pushes their commits and reports them when it next runs. */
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

async function findHolders(folder: RunnerFolder) {
  const found: { agent: AgentAtWork; holder: HolderClient }[] = [];
  for (const attempt of AttemptFolder.list(folder)) {
    const holder = await HolderClient.dial(attempt.socket);
    if (!holder) continue;
    const { card, round } = attempt.job;
    const session = sessionName(card, attempt.id);
    found.push({ holder, agent: { card, kind: round?.kind ?? 'check', session } });
  }
  return found;
}
