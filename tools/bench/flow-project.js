import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';

/** Long enough for the round before to have been finished and recorded everywhere. */
export const PAUSE_MS = 40;

/** In the flow preset, a move into this column starts a work round. */
export const STARTS_WORK = 'in_progress';

export async function createFlowProject(rig, client, key, agentCommand = 'true') {
  const repository = await rig.repository(key);
  const project = { key, repository, preset: 'flow', agentCommand, maxRounds: 1000 };
  await client(ProjectServiceDefinition).createProject(project);
}

/** Returns their keys. */
export function createCards(cards, projects, count, fields) {
  return pLimit(8).map(Array.from({ length: count }), async (_, index) => {
    const project = projects[index % projects.length];
    const card = { project, title: `Card ${index}`, column: 'backlog', ...fields };
    return (await cards.createCard(card)).key;
  });
}

/** Milliseconds from the start of a move call until a runner has the card's job. */
export async function timeDispatch(cards, fleet, card) {
  await sleep(PAUSE_MS);
  const start = performance.now();
  const [[time]] = await Promise.all([
    once(fleet, card),
    cards.moveCard({ card, column: STARTS_WORK }),
  ]);
  return time - start;
}
