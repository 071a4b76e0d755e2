import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CardServiceDefinition, WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { Git } from '#git';
import { packagePath } from '#installation';
import { until } from '../bench/rig.js';
import { WEEKS } from './cards.js';

const AGENT = 'tools/week/agent.js';

/** Starts the rig's installation, and plays a week in a project of each preset. */
export async function playWeeks(rig, presets = Object.keys(WEEKS)) {
  const clientOf = await rig.up('--no-runner');
  // Each week ends with an agent at work, which keeps its slot.
  await rig.startRunner('--name', 'workshop', '--slots', '6');
  const api = {
    projects: clientOf(ProjectServiceDefinition),
    cards: clientOf(CardServiceDefinition),
    work: clientOf(WorkServiceDefinition),
  };
  await Promise.all(presets.map((preset) => playWeek(api, preset, join(rig.folder, preset))));
}

async function playWeek(api, preset, folder) {
  const { key: project, name, cards } = WEEKS[preset];
  await createRepository(folder, cards);
  await api.projects.createProject({
    key: project,
    name,
    preset,
    repository: join(folder, '.git'),
    checkCommand: 'node --test',
    agentCommand: `node ${AGENT}`,
    autoMerge: preset === 'team',
  });
  const keys = new Map();
  const stories = [];
  for (const card of cards) {
    const dependencies = card.after ? [keys.get(card.after)] : [];
    const { key } = await api.cards.createCard({ ...card, project, dependencies });
    keys.set(card.title, key);
    stories.push([key, card]);
  }
  await Promise.all(stories.map(([key, card]) => follow(api, key, card)));
}

async function follow({ cards, work }, card, story) {
  const reaches = (state) => until(async () => state(await cards.getCard({ card })));
  if (story.parked) await work.parkCard({ card, reason: story.parked });
  if (story.run) await work.runCard({ card });
  if (story.asks) await reaches(({ questions }) => questions.length > 0);
  if (story.works) await reaches(({ round }) => round?.phase === 'running');
  if (story.children) await reaches(({ children }) => children.length === story.children.length);
  if (story.until) await reaches(({ column }) => column === story.until);
  if (!story.next) return;
  await reaches(({ pullRequest }) => pullRequest?.checksState === 'passed');
  if (story.next === 'merge') await work.mergeCard({ card });
  else await cards.moveCard({ card, column: 'done' });
  await reaches(({ receipts }) => receipts.length > 0);
}

async function createRepository(folder, cards) {
  await cp(packagePath('tools/sample-project'), folder, { recursive: true });
  // A sandbox sees only the repository, so the agent's import goes along, to the same path.
  for (const path of [AGENT, 'libs/testing/src/call-tool.js']) {
    await cp(packagePath(path), join(folder, path));
  }
  await writeFile(join(folder, 'agent/week.json'), JSON.stringify(cards));
  const git = new Git(folder);
  await git.run(['init', '--template=', '--initial-branch=main']);
  await git.run(['add', '--all']);
  await git.run(['commit', '--message=Open the station']);
  // Merges are pushed here, which a checked-out branch would refuse.
  await git.run(['config', 'core.bare', 'true']);
}
