import { IconCpu, IconLock, IconSparkles, IconTerminal2 } from '@tabler/icons-react';
import type { Agent } from '#workflow';
import { Mark } from '../design/mark.view.js';
import { useProject } from '../projects/project.context.js';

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
