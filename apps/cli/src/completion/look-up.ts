import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { WorkflowServiceDefinition } from '#contracts/board/v1/workflow';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import type { Candidate } from './candidates.js';

/** A shell takes no keys while it waits. */
const PATIENCE_MS = 2000;
/** One request for each project, however large its board. */
const CARDS_OF_A_COLUMN = 100;
const MOST_PROJECTS = 5;

interface Context {
  typed: string;
  /** The one that an earlier word has named. */
  project?: string;
  archived: boolean;
}

/** The values that only the server knows. If it is slow, the process ends with none. */
export async function lookUp(slot: string, context: Context): Promise<Candidate[]> {
  setTimeout(() => process.exit(), PATIENCE_MS).unref();
  const { project } = context;
  if (slot === 'key') return (await projects()).map(({ key, name }) => [key, name]);
  if (slot === 'card') return cards(context);
  if (!project || (slot !== 'slug' && slot !== 'agent')) return [];
  const { workflow } = await client(WorkflowServiceDefinition).getWorkflow({ project });
  const { columns = [], agents = [] } = workflow ?? {};
  return slot === 'slug'
    ? columns.map(({ slug, name }) => [slug, name])
    : agents.map(({ name, program }) => [name, program]);
}

function projects() {
  return allPages('projects', (page) => client(ProjectServiceDefinition).listProjects(page));
}

async function cards({ typed, project, archived }: Context): Promise<Candidate[]> {
  const start = typed.toUpperCase();
  const named = /^([A-Z]+)-/.exec(start)?.[1] ?? project;
  const keys = named
    ? [named]
    : (await projects()).map(({ key }) => key).filter((key) => key.startsWith(start));
  if (keys.length > MOST_PROJECTS) return keys.map((key) => [`${key}-`]);

  const service = client(CardServiceDefinition);
  const lists = keys.map(async (project) => {
    const request = { project, pageSize: CARDS_OF_A_COLUMN };
    if (archived) return (await service.listCards({ ...request, archived })).cards;
    return (await service.getBoard(request)).columns.flatMap((column) => column.cards);
  });
  return (await Promise.all(lists)).flat().map(({ key, title }) => [key, title]);
}
