import pg from 'pg';
import { EventServiceDefinition } from '#contracts/board/v1/event';
import { InsightServiceDefinition } from '#contracts/board/v1/insight';
import { NeedServiceDefinition } from '#contracts/board/v1/need';
import { SearchServiceDefinition } from '#contracts/board/v1/search';
import { admin } from '#testing';
import { openBoard } from './board.js';

let board, api, project, card, tools, writer;
beforeAll(async () => {
  ({ api } = board = await openBoard());
  project = await board.project();
  card = await board.add(project, { column: 'in_progress' });
  ({ tools } = await board.nextRound(card));
  writer = new pg.Client(board.testbed.env.YARDMASTER_DATABASE_URL);
  await writer.connect();
  await writer.query('BEGIN; SELECT FROM board.projects FOR NO KEY UPDATE');
});
afterAll(async () => {
  await writer.end();
  await board.testbed.close();
});

const client = (definition) => board.testbed.client(definition, admin);
const rename = () => ({ project, settings: { name: 'New' }, updateMask: ['name'] });

it.each(
  Object.entries({
    GetDestinations: () => api.getDestinations({ card }),
    GetCard: () => api.getCard({ card }),
    ListCards: () => api.listCards({ project }),
    GetBoard: () => api.getBoard({ project }),
    ListHistory: () => api.listHistory({ card }),
    GetProject: () => api.getProject({ project }),
    GetSpending: () => api.getSpending({ project }),
    'UpdateProject with validate_only': () =>
      api.updateProject({ ...rename(), validateOnly: true }),
    CheckWorkflow: async () =>
      api.checkWorkflow({ project, proposal: { yaml: (await api.getWorkflow({ project })).yaml } }),
    GetBrief: () => tools.getBrief({}),
    GetCharge: () => tools.getCharge({}),
    ListEvents: () => client(EventServiceDefinition).listEvents({ project }),
    GetInsights: () => client(InsightServiceDefinition).getInsights({ project }),
    ListNeeds: () => client(NeedServiceDefinition).listNeeds({}),
    SearchCards: () => client(SearchServiceDefinition).searchCards({ query: 'card' }),
  }),
)("%s answers while a command holds the project's lock", async (_, read) => {
  await expect(read()).resolves.toBeDefined();
});

it('stores nothing for validate_only', async () => {
  expect(await api.updateProject({ ...rename(), validateOnly: true })).toMatchObject({
    name: 'New',
  });
  expect(await api.getProject({ project })).toMatchObject({ name: project });
});
