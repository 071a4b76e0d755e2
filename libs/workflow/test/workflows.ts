import { readFileSync } from 'node:fs';
import { checkWorkflow, readWorkflowFile } from '#workflow';
import { Board } from './board.js';

export const PRESETS = ['simple', 'flow', 'team'];

export const presetText = (name) =>
  readFileSync(new URL(`../presets/${name}.yaml`, import.meta.url), 'utf8');

export function accepted(checked) {
  if (checked.problems) throw new Error(checked.problems.map(({ message }) => message).join('\n'));
  return checked.workflow;
}

const read = Object.fromEntries(
  PRESETS.map((name) => [name, JSON.stringify(accepted(readWorkflowFile(presetText(name))))]),
);

/** A copy of a preset after some edits, which the checker has not seen. */
export function edited(name, ...edits) {
  const workflow = JSON.parse(read[name]);
  for (const edit of edits) edit(workflow);
  return workflow;
}

export const preset = (name, ...edits) => accepted(checkWorkflow(edited(name, ...edits)));

const boardOf =
  (name) =>
  (settings = {}, ...edits) =>
    new Board(preset(name, ...edits), settings);
export const simple = boardOf('simple');
export const flow = boardOf('flow');
export const team = boardOf('team');

// Edits.

export const set = (fields) => (workflow) => Object.assign(workflow, fields);

export const column = (slug, fields) => (workflow) =>
  Object.assign(
    workflow.columns.find((each) => each.slug === slug),
    fields,
  );

export const flags = (slug, ...all) => column(slug, { flags: all });

export const insert = (before, slug, fields?) => (workflow) => {
  const at = workflow.columns.findIndex((each) => each.slug === before);
  workflow.columns.splice(at, 0, { name: slug, slug, flags: [], tags: [], moves: [], ...fields });
};

/** Changes the playbook at an index. */
export const playbook = (index, fields) => (workflow) =>
  Object.assign(workflow.playbooks.at(index), fields);

export const subscribe = (kind, agent, from, to, fields?) => (workflow) => {
  if (!workflow.agents.some(({ name }) => name === agent)) {
    workflow.agents.push({ name: agent, program: 'claude', required: false, instructions: '' });
  }
  const defaults = { types: [], manual: false, whenGreen: false, prompt: '' };
  workflow.playbooks.push({ kind, agent, from, to, ...defaults, ...fields });
};

export const approvedColumn = insert('done', 'approved', { flags: ['protected', 'merges_pr'] });
export const shelf = (before) => insert(before, 'later', { flags: ['deferred'] });
export const reviewStep = subscribe('review', 'reviewer', 'in_progress', 'finished');
