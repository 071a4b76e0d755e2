import type { Problem, Workflow } from '../model/workflow.js';

type Reference = [path: Problem['path'], name: string | undefined];

/** Checks that every name is defined once, and that every name in use is defined. */
export function* names(workflow: Workflow): Iterable<Problem> {
  const { columns, agents, playbooks, reviewChain } = workflow;
  const slugs = columns.map(({ slug }) => slug);
  const agentNames = agents.map(({ name }) => name);
  yield* repeats(slugs, 'columns', 'slug');
  yield* repeats(agentNames, 'agents', 'name');

  yield* unknown('column', slugs, [
    [['newCards'], workflow.newCards],
    [['autoMergeColumn'], workflow.autoMergeColumn],
    ...columns.flatMap(({ moves }, index) =>
      moves.map((slug, at): Reference => [['columns', index, 'moves', at], slug]),
    ),
    ...reviewChain.map(({ column }, index): Reference => [
      ['reviewChain', index, 'column'],
      column,
    ]),
    ...playbooks.flatMap((playbook, index) =>
      (['from', 'working', 'to'] as const).map((field): Reference => [
        ['playbooks', index, field],
        playbook[field],
      ]),
    ),
  ]);
  yield* unknown('agent', agentNames, [
    [['planner'], workflow.planner],
    [['releaseJudge'], workflow.releaseJudge],
    ...playbooks.map(({ agent }, index): Reference => [['playbooks', index, 'agent'], agent]),
  ]);

  for (const [index, { name, program, command }] of agents.entries()) {
    if ((program === 'command') === (command !== undefined)) continue;
    const message = command
      ? `${name} has a command, so its program must be "command".`
      : `${name} has the program "command", so it needs a command.`;
    yield { path: ['agents', index, 'command'], message };
  }
}

function* repeats(given: string[], list: string, field: string): Iterable<Problem> {
  for (const [index, name] of given.entries()) {
    if (given.indexOf(name) === index) continue;
    yield { path: [list, index, field], message: `Two ${list} have the ${field} "${name}".` };
  }
}

function* unknown(what: string, given: string[], references: Reference[]): Iterable<Problem> {
  for (const [path, name] of references) {
    if (name === undefined || given.includes(name)) continue;
    yield {
      path,
      message: `There is no ${what} "${name}"; there are: ${given.join(', ') || 'none'}.`,
    };
  }
}
