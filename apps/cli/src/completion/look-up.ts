import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { WorkflowServiceDefinition } from '#contracts/board/v1/workflow';
import { allPages } from '#paging';
import { client } from '../api/client.js';

export type Candidate = [value: string, description?: string];

/** The shell is blocked while it waits for completions. */
const TIMEOUT_MS = 2000;
/** Only the top of each column is read, so that a board of any size costs one request. */
const CARDS_PER_COLUMN = 100;
const MOST_PROJECTS = 5;

interface Context {
  typed: string;
  /** The project that an earlier word has named. */
  project?: string;
  archived: boolean;
}

/** Asks the server for completions. If the server is slow, the process exits with none. */
export async function lookUp(parameter: string, context: Context): Promise<Candidate[]> {
  setTimeout(() => process.exit(), TIMEOUT_MS).unref();
  const { project } = context;
  if (parameter === 'key') return (await projects()).map(({ key, name }) => [key, name]);
  if (parameter === 'card') return cards(context);
  if (!project || (parameter !== 'slug' && parameter !== 'agent')) return [];
  const { workflow } = await client(WorkflowServiceDefinition).getWorkflow({ project });
  const { columns = [], agents = [] } = workflow ?? {};
  return parameter === 'slug'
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
    const request = { project, pageSize: CARDS_PER_COLUMN };
    if (archived) return (await service.listCards({ ...request, archived })).cards;
    return (await service.getBoard(request)).columns.flatMap((column) => column.cards);
  });
  return (await Promise.all(lists)).flat().map(({ key, title }) => [key, title]);
}
