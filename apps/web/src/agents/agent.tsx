import { IconCpu, IconLock, IconSparkles, IconTerminal2 } from '@tabler/icons-react';
import type { Agent, Workflow } from '#workflow';
import { Mark } from '../design/mark.view.js';
import { useProject } from '../projects/project.hook.js';
import { itemOf, setting } from '../workflow/changes/lens.js';

export const agentLens = (name: string) =>
  itemOf(setting('agents'), (agents) => agents.find((agent) => agent.name === name));

export function withoutAgent(workflow: Workflow, name: string): Workflow {
  return {
    ...agentLens(name).write(workflow, undefined),
    playbooks: workflow.playbooks.filter(({ agent }) => agent !== name),
    planner: workflow.planner === name ? undefined : workflow.planner,
    releaseJudge: workflow.releaseJudge === name ? undefined : workflow.releaseJudge,
  };
}

export function AgentMarks({ agent: { name, program, model, required } }: { agent: Agent }) {
  const { workflow } = useProject();
  return (
    <>
      {workflow.planner === name && <Mark icon={IconSparkles}>Planner</Mark>}
      {required && <Mark icon={IconLock}>Required</Mark>}
      {model && <Mark icon={IconCpu}>{model}</Mark>}
      <Mark icon={IconTerminal2}>{program}</Mark>
    </>
  );
}
