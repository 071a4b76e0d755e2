import { Box, Flex, Stack, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconShieldCog } from '@tabler/icons-react';
import { Link, Outlet } from '@tanstack/react-router';
import design from '../design/design.module.css';
import { Empty } from '../design/empty.view.js';
import { useCaller } from '../login/caller.context.js';

/** Each has its route in admin.routes.ts. */
const TABS = [
  { label: 'People', to: '/admin' },
  { label: 'Audit log', to: '/admin/audit' },
  { label: 'Set-aside events', to: '/admin/set-aside' },
] as const;

export function AdminLayout() {
  const { admin } = useCaller();
  useDocumentTitle('Administration · Yardmaster');
  if (!admin) {
    return (
      <Empty icon={IconShieldCog} title="Only an admin manages the installation">
        A project’s own settings are under Settings in that project.
      </Empty>
    );
  }
  return (
    <Flex direction={{ base: 'column', sm: 'row' }} gap={40} p="xl" w="100%" maw={1300} mx="auto">
      <Stack component="nav" aria-label="Administration" gap={2} w={180} flex="none">
        <Title order={1} mb="sm" px={10}>
          Administration
        </Title>
        {TABS.map(({ label, to }) => (
          <Link key={to} to={to} activeOptions={{ exact: to === '/admin' }} className={design.tab}>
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
