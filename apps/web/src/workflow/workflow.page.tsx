import { Group, Stack } from '@mantine/core';
import { Link, Outlet } from '@tanstack/react-router';
import design from '../design/design.module.css';
import { Heading } from '../design/layout.view.js';
import { useProject } from '../projects/project.hook.js';
import { PlaybookEditor } from './playbooks/playbook.dialog.js';

const TABS = [
  { label: 'Graph', to: '/projects/$project/settings/workflow/graph' },
  { label: 'Columns', to: '/projects/$project/settings/workflow' },
  { label: 'Playbooks', to: '/projects/$project/settings/workflow/playbooks' },
  { label: 'Rules', to: '/projects/$project/settings/workflow/rules' },
  { label: 'YAML', to: '/projects/$project/settings/workflow/yaml' },
] as const;

export function WorkflowPage() {
  const { project, is } = useProject();
  const tabs = (
    <Group component="nav" aria-label="Workflow" gap={2}>
      {TABS.map(({ label, to }) => (
        <Link
          key={to}
          to={to}
          params={{ project: project.key }}
          activeOptions={{ exact: true, includeSearch: false }}
          className={design.tab}
        >
          {label}
        </Link>
      ))}
    </Group>
  );
  return (
    <Stack>
      <Heading title="Workflow" action={tabs}>
        {is('owner') && 'A change applies at once. One that would act on cards asks first.'}
        {is('member') &&
          !is('owner') &&
          'You may add, rename and flag columns. The rest is for an owner to change.'}
        {!is('member') && 'You may read the workflow. Ask an owner to change it.'}
      </Heading>
      <PlaybookEditor>
        <Outlet />
      </PlaybookEditor>
    </Stack>
  );
}
