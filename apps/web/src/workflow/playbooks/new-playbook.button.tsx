import { Button } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { dispatches, findColumn, type Playbook } from '#workflow';
import { useProject } from '../../projects/project.context.js';
import { successorOf } from '../columns/successor.js';
import { useWorkflow } from '../workflow.hook.js';
import { useOpenPlaybook } from './playbook.editor.js';

export function NewPlaybookButton(given: Partial<Pick<Playbook, 'agent' | 'from'>>) {
  const { is } = useProject();
  const workflow = useWorkflow();
  const open = useOpenPlaybook();
  if (!is('owner')) return null;
  const from = findColumn(workflow, given.from) ?? workflow.columns.find(dispatches);
  const playbook: Playbook = {
    kind: from?.role === 'review' ? 'review' : 'work',
    agent: given.agent ?? workflow.agents[0]?.name ?? '',
    from: from?.slug ?? '',
    to: (from && successorOf(workflow, from)?.slug) ?? '',
    types: [],
    manual: false,
    whenGreen: false,
    prompt: '',
  };
  return (
    <Button
      variant="default"
      leftSection={<IconPlus size={14} />}
      onClick={() => open({ playbook })}
    >
      New playbook
    </Button>
  );
}
