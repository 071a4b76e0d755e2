import { Button, Group, Stack, Title } from '@mantine/core';
import { IconRobotOff, IconTrash } from '@tabler/icons-react';
import { Link, Outlet, useNavigate, useParams } from '@tanstack/react-router';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import design from '../design/design.module.css';
import { EmptyState } from '../design/empty-state.view.js';
import { countOf } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';
import { Problems } from '../workflow/changes/problems.view.js';
import { changeWorkflow } from '../workflow/changes/proposal.js';
import { problemsOf } from '../workflow/changes/refused.js';
import { PlaybookEditor } from '../workflow/playbooks/playbook.dialog.js';
import { useWorkflow } from '../workflow/workflow.hook.js';
import { agentLens, AgentMarks, withoutAgent } from './agent.js';

export function AgentPage() {
  const params = useParams({ from: '/shell/projects/$project/settings/agents/$agent' });
  const { project, is } = useProject();
  const workflow = useWorkflow();
  const navigate = useNavigate();
  const name = params.agent;
  const agent = agentLens(name).read(workflow);

  const remove = useCommand(async () => {
    const playbooks = workflow.playbooks.filter((playbook) => playbook.agent === name).length;
    const answer = await choose({
      title: `Remove ${name}?`,
      message:
        `Its instructions and ${countOf(playbooks, 'playbook')} go with it.` +
        (workflow.planner === name ? ' The project is left with no planner.' : ''),
      answers: { remove: 'Remove' },
    });
    if (answer && (await changeWorkflow(project.key, (present) => withoutAgent(present, name)))) {
      await navigate({ to: '/projects/$project/settings/agents', params });
    }
  });

  if (!agent) {
    return (
      <EmptyState icon={IconRobotOff} title={`There is no agent ${name}`}>
        It may have been removed. Agents lists those that there are.
      </EmptyState>
    );
  }
  const tab = { params, className: design.tab, activeOptions: { exact: true } };
  return (
    <Stack maw={760}>
      <Group gap="6px 16px" mih={30}>
        <Title order={2} fz="lg">
          {name}
        </Title>
        <AgentMarks agent={agent} />
        {is('owner') && !agent.required && (
          <Button
            variant="default"
            ml="auto"
            leftSection={<IconTrash size={14} />}
            loading={remove.isPending}
            onClick={() => remove.mutate()}
          >
            Remove agent
          </Button>
        )}
      </Group>
      <Problems problems={problemsOf(remove.error)} />
      <Group component="nav" aria-label="Agent" gap={2}>
        <Link to="/projects/$project/settings/agents/$agent" {...tab}>
          Instructions
        </Link>
        <Link to="/projects/$project/settings/agents/$agent/columns" {...tab}>
          Columns
        </Link>
        <Link to="/projects/$project/settings/agents/$agent/scorecard" {...tab}>
          Scorecard
        </Link>
      </Group>
      <PlaybookEditor>
        <Outlet />
      </PlaybookEditor>
    </Stack>
  );
}
