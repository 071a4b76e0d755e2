import { eventually } from '#testing';
import { callAs } from '#testing/browser';
import { button, column, face, see, useWebApp } from './web-app.js';

const app = useWebApp({ args: ['--no-runner'] });

const call = (page, method, request) => callAs(page, `board.v1.CardService/${method}`, request);
const rows = (page) => page.getByRole('main').getByRole('listitem');
const expectRows = (page, count) =>
  eventually(async () => expect(await rows(page).count()).toBe(count));

test('the archive is paged and searched, keeps its search in the address, and restores', async () => {
  const page = await app.openProject('A');
  async function archive(fields) {
    const { key } = await call(page, 'CreateCard', { project: 'A', ...fields });
    await call(page, 'ArchiveCard', { card: key });
  }
  await archive({ title: 'Export <b>invoices</b>', description: 'As a spreadsheet' });
  await Promise.all(Array.from({ length: 52 }, () => archive({ title: 'Other' })));
  await page.getByRole('link', { name: 'Archive' }).click();
  await expectRows(page, 50);
  await button(page, 'Show more').click();
  await expectRows(page, 53);

  await page.getByRole('searchbox').pressSequentially('a spread');
  await expectRows(page, 1);
  await page.reload();
  await see(page, 'Export <b>invoices</b>');
  await button(page, 'Restore').click();
  await see(page, 'No archived card matches');
  await page.getByRole('link', { name: 'Board' }).click();
  await face(column(page, 'To Do'), 'A-1').waitFor();
});

test('a deferred card is found beside the archive, and moves back to the board', async () => {
  const page = await app.openProject('B');
  const { workflow } = await callAs(page, 'board.v1.WorkflowService/GetWorkflow', { project: 'B' });
  workflow.columns.push({ slug: 'later', name: 'Later', flags: ['deferred'] });
  await callAs(page, 'board.v1.WorkflowService/ApplyWorkflow', {
    project: 'B',
    proposal: { workflow },
  });
  await call(page, 'CreateCard', { project: 'B', title: 'Some day' });
  await call(page, 'MoveCard', { card: 'B-1', column: 'later' });

  await page.getByRole('link', { name: 'Archive' }).click();
  await see(page, 'The archive is empty');
  await page.getByRole('link', { name: 'Deferred' }).click();
  await see(column(page, 'Later'), 'Some day');
  await button(page, 'Move B-1').click();
  await page.getByRole('menuitem', { name: 'Inbox' }).click();
  await expectRows(page, 0);
  expect((await call(page, 'GetCard', { card: 'B-1' })).column).toBe('inbox');
});
