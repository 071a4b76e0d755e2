import { HOME } from '../home/files.js';
import { remark } from '../terminal/output.js';

export const loadRunner = () => import('../../../runner/src/main.js');

/** `restart` is the command whose next run adopts them. */
export async function sayWhoIsStillAtWork(restart: string): Promise<void> {
  const agents = await (await loadRunner()).listAgentsAtWork(HOME);
  if (agents.length === 0) return;
  const cards = [...new Set(agents.map(({ card }) => card))].join(', ');
  remark(
    `Agents are still at work on ${cards}; \`${restart}\` takes them up again, and \`yardmaster runner stop-agents\` stops them.`,
  );
}
