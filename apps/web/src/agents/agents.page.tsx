import { Box, Button, Stack, Text } from '@mantine/core';
import { IconPlus, IconRobot } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { useState } from 'react';
import type { Workflow } from '#workflow';
import { EmptyState } from '../design/empty-state.view.js';
import { Heading } from '../design/layout.view.js';
import rows from '../design/rows.module.css';
import { useProject } from '../projects/project.hook.js';
import { useWorkflow } from '../workflow/workflow.hook.js';
import { AgentMarks } from './agent.js';
import { NewAgentDialog } from './new-agent.dialog.js';

function whereItStarts({ columns, playbooks, planner, releaseJudge }: Workflow, name: string) {
  const names = columns
    .filter(({ slug }) => playbooks.some(({ agent, from }) => agent === name && from === slug))
    .map((column) => column.name);
  if (names.length > 0) return `Starts from ${names.join(', ')}`;
  if (name === releaseJudge) return 'Judges releases';
  return name === planner
    ? 'Starts when somebody presses Plan'
    : 'Has no playbook; open it to give it a column';
}

export function AgentsPage() {
  const { project, is } = useProject();
  const workflow = useWorkflow();
  const [adding, setAdding] = useState(false);
  const add = is('owner') && (
    <Button leftSection={<IconPlus size={14} />} onClick={() => setAdding(true)}>
      New agent
    </Button>
  );
  return (
    <Stack maw={760}>
      <Heading title="Agents" action={add}>
        An agent is a role: its instructions, and the program that follows them.
      </Heading>
      <ul className={rows.rows} aria-label="Agents">
        {workflow.agents.map((agent) => (
          <li key={agent.name}>
            <IconRobot size={16} color="var(--dim)" aria-hidden />
            <Box flex="1 1 200px" py={2}>
              <Link
                to="/projects/$project/settings/agents/$agent"
                params={{ project: project.key, agent: agent.name }}
                className={rows.opener}
              >
                {agent.name}
              </Link>
              <Text size="xs" c="dimmed">
                {whereItStarts(workflow, agent.name)}
              </Text>
            </Box>
            <AgentMarks agent={agent} />
          </li>
        ))}
      </ul>
      {workflow.agents.length === 0 && (
        <EmptyState icon={IconRobot} title="This project has no agents">
          An owner adds one here, then gives it a playbook.
        </EmptyState>
      )}
      {adding && <NewAgentDialog onClose={() => setAdding(false)} />}
    </Stack>
  );
}
