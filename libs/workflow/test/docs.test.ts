import { readFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { readWorkflowFile } from '#workflow';
import { Board } from './board.js';
import { accepted, preset } from './workflows.js';

const page = readFileSync(new URL('../../../docs/workflows.md', import.meta.url), 'utf8');

const example = (heading) => parse(page.split(`### ${heading}`)[1].split(/```(?:yaml)?/)[1]);

const boardOf = (file) =>
  new Board(accepted(readWorkflowFile(stringify(file))), { autoMerge: true });

test('with the Approved column, only an approver or a pre-approval gets work merged', () => {
  const board = boardOf({ ...preset('flow'), ...example('An Approved column in flow') });
  const card = board.add({ column: 'in_progress' }).build();
  expect([card.merging, card.refusalToMove('approved')]).toEqual([undefined, 'protected']);
  expect(card.move('approved').merging).toBe(card.tip);
  expect(board.add({ column: 'in_progress', preApproved: true }).build().reason).toBe('merge');
});

test('with the review step, rejected work is built again and approved work merges', () => {
  const [simple, added] = [preset('simple'), example('A review step in simple')];
  const board = boardOf({
    ...simple,
    agents: [...simple.agents, ...added.agents],
    playbooks: [...simple.playbooks, ...added.playbooks],
  });
  const card = board.add().run().build().reject();
  expect(card.running).toEqual(['work developer']);
  expect(card.build().finish().merging).toBe(card.tip);
});
