import { Box, Flex, Stack, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { Link, Outlet } from '@tanstack/react-router';
import design from '../design/design.module.css';
import { useProject } from '../projects/project.context.js';

/** Each has its route in settings.routes.ts. */
const TABS = [
  { label: 'General', to: '/projects/$project/settings' },
  { label: 'Repository', to: '/projects/$project/settings/repository' },
  { label: 'Workflow', to: '/projects/$project/settings/workflow' },
  { label: 'Agents', to: '/projects/$project/settings/agents' },
  { label: 'Delivery', to: '/projects/$project/settings/delivery' },
  { label: 'Demo videos', to: '/projects/$project/settings/demos' },
  { label: 'Spending', to: '/projects/$project/settings/spending' },
  { label: 'Secrets', to: '/projects/$project/settings/secrets' },
  { label: 'Members', to: '/projects/$project/settings/members' },
  { label: 'API keys', to: '/projects/$project/settings/keys' },
  { label: 'Audit log', to: '/projects/$project/settings/audit' },
  { label: 'Webhooks', to: '/projects/$project/settings/webhooks' },
] as const;

export function SettingsLayout() {
  const { project } = useProject();
  useDocumentTitle(`Settings · ${project.name}`);
  return (
    <Flex direction={{ base: 'column', sm: 'row' }} gap={40} p="xl" w="100%" maw={1300} mx="auto">
      <Stack component="nav" aria-label="Settings" gap={2} w={180} flex="none">
        <Title order={1} mb="sm" px={10}>
          Settings
        </Title>
        {TABS.map(({ label, to }) => (
          <Link
            key={to}
            to={to}
            params={{ project: project.key }}
            activeOptions={{ exact: label === 'General' }}
            className={design.tab}
          >
            {label}
          </Link>
        ))}
      </Stack>
      <Box flex={1} miw={0}>
        <Outlet />
      </Box>
    </Flex>
  );
}
