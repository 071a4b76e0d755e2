import { TextInput } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { useState } from 'react';
import { slugOf } from '#workflow';
import { refresh } from '../api/query-client.js';
import { useCommand } from '../design/command.hook.js';
import { useProject } from '../projects/project.hook.js';
import { ChangeDialog } from '../workflow/changes/problems.view.js';
import { changeWorkflow } from '../workflow/changes/proposal.js';

export function NewAgentDialog({ onClose }: { onClose: () => void }) {
  const { project } = useProject();
  const navigate = useNavigate();
  const [typed, setTyped] = useState('');
  const name = slugOf(typed).replaceAll('_', '-');
  const add = useCommand(async () => {
    const agent = { name, program: 'claude', required: false, instructions: '' };
    const applied = await changeWorkflow(project.key, (present) => ({
      ...present,
      agents: [...present.agents, agent],
    }));
    if (!applied) return;
    await refresh();
    await navigate({
      to: '/projects/$project/settings/agents/$agent',
      params: { project: project.key, agent: name },
    });
  });
  return (
    <ChangeDialog title="New agent" button="Create" ready={!!name} command={add} onClose={onClose}>
      <TextInput
        data-autofocus
        label="Name"
        description={
          name && name !== typed
            ? `It will be called ${name}.`
            : 'Latin letters, digits and hyphens, such as docs-writer.'
        }
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
    </ChangeDialog>
  );
}
