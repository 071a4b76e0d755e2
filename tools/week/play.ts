import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Card } from '#contracts/board/v1/card';
import { CardServiceDefinition, WorkServiceDefinition } from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { Git } from '#git';
import { packagePath } from '#installation';
import { type ClientFactory, type Environment, until } from '../bench/environment.js';
import { type CardScript, type Preset, WEEKS } from './cards.js';

const AGENT = 'tools/week/agent.js';

/** Starts Yardmaster, and plays a week in a project of each preset. */
export async function playWeeks(
  environment: Environment,
  presets = Object.keys(WEEKS) as Preset[],
) {
  const client = await environment.up('--no-runner');
  // Each week ends with an agent at work, which keeps its slot.
  await environment.startRunner('--name', 'workshop', '--slots', '6');
  await Promise.all(
    presets.map((preset) => playWeek(client, preset, join(environment.folder, preset))),
  );
}

async function playWeek(client: ClientFactory, preset: Preset, folder: string) {
  const { key: project, name, cards } = WEEKS[preset];
  await createRepository(folder, cards);
  await client(ProjectServiceDefinition).createProject({
    key: project,
    name,
    preset,
    repository: join(folder, '.git'),
    checkCommand: 'node --test',
    agentCommand: `node ${AGENT}`,
    autoMerge: preset === 'team',
  });
  const created = new Map<string, CardScript>();
  for (const script of cards) {
    const dependencies = [...created].flatMap(([key, { title }]) =>
      title === script.after ? key : [],
    );
    const { key } = await client(CardServiceDefinition).createCard({
      ...script,
      project,
      dependencies,
    });
    created.set(key, script);
  }
  await Promise.all([...created].map(([key, script]) => follow(client, key, script)));
}

async function follow(client: ClientFactory, card: string, script: CardScript) {
  const [cards, work] = [client(CardServiceDefinition), client(WorkServiceDefinition)];
  const reaches = (state: (card: Card) => boolean) =>
    until(async () => state(await cards.getCard({ card })));
  if (script.parked) await work.parkCard({ card, reason: script.parked });
  if (script.run) await work.runCard({ card });
  if (script.asks) await reaches(({ questions }) => questions.length > 0);
  if (script.works) await reaches(({ round }) => round?.phase === 'running');
  if (script.children) await reaches(({ children }) => children.length === script.children?.length);
  if (script.until) await reaches(({ column }) => column === script.until);
  if (!script.next) return;
  await reaches(({ pullRequest }) => pullRequest?.checksState === 'passed');
  if (script.next === 'merge') await work.mergeCard({ card });
  else await cards.moveCard({ card, column: 'done' });
  await reaches(({ receipts }) => receipts.length > 0);
}

async function createRepository(folder: string, cards: CardScript[]) {
  await cp(packagePath('tools/sample-project'), folder, { recursive: true });
  // A sandbox sees only the repository, so the agent's import is copied into it, at the same path.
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
