import type { Workflow } from '#workflow';
import { itemOf, setting } from '../workflow/changes/part.js';

export const agentPart = (name: string) =>
  itemOf(setting('agents'), (agents) => agents.find((agent) => agent.name === name));

export function withoutAgent(workflow: Workflow, name: string): Workflow {
  return {
    ...agentPart(name).write(workflow, undefined),
    playbooks: workflow.playbooks.filter(({ agent }) => agent !== name),
    planner: workflow.planner === name ? undefined : workflow.planner,
    releaseJudge: workflow.releaseJudge === name ? undefined : workflow.releaseJudge,
  };
}
