import { Menu, Text, UnstyledButton } from '@mantine/core';
import { IconPlus, IconSelector } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { useCaller } from '../api/caller.hook.js';
import { useProjects } from '../projects/project.hook.js';
import classes from './shell.module.css';

export function ProjectMenu({ current }: { current?: string }) {
  const { admin } = useCaller();
  const { projects = [] } = useProjects();
  if (projects.length === 0) return null;
  return (
    <>
      <span className={classes.slash} aria-hidden>
        /
      </span>
      <Menu position="bottom-start" width={260}>
        <Menu.Target>
          <UnstyledButton className={classes.menuButton} title="Switch project">
            <Text span inherit truncate>
              {projects.find(({ key }) => key === current)?.name ?? 'Projects'}
            </Text>
            <IconSelector size={14} color="var(--dim)" aria-hidden />
          </UnstyledButton>
        </Menu.Target>
        <Menu.Dropdown mah="70vh" style={{ overflowY: 'auto' }}>
          {projects.map(({ key, name }) => (
            <Menu.Item
              key={key}
              fw={key === current ? 600 : undefined}
              rightSection={
                <Text span size="xs" c="dimmed">
                  {key}
                </Text>
              }
              renderRoot={(props) => (
                <Link to="/projects/$project" params={{ project: key }} {...props} />
              )}
            >
              {name}
            </Menu.Item>
          ))}
          {admin && (
            <>
              <Menu.Divider />
              <Menu.Item component={Link} to="/welcome" leftSection={<IconPlus size={14} />}>
                New project
              </Menu.Item>
            </>
          )}
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
