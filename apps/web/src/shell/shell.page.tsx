import { Box, Menu, Text, UnstyledButton } from '@mantine/core';
import { IconPlus, IconSelector } from '@tabler/icons-react';
import { Link, Outlet, useParams } from '@tanstack/react-router';
import { useSyncExternalStore } from 'react';
import { CallerContext, useCaller, useLiveCaller } from '../api/caller.hook.js';
import { login } from '../api/login.js';
import { ChoiceDialog } from '../design/choice.dialog.js';
import design from '../design/design.module.css';
import { LoadingOrError } from '../design/empty-state.view.js';
import { AccountNotice, useAccount } from '../login/account.view.js';
import { SignInPage } from '../login/sign-in.page.js';
import { NeedsLink } from '../needs/needs-link.view.js';
import { LAST_PROJECT, useProjects } from '../projects/project.hook.js';
import { PaletteButton } from '../search/palette-button.view.js';
import { AccountMenu } from './account-menu.view.js';
import { LostConnection } from './connection.view.js';
import classes from './shell.module.css';

export function ShellPage() {
  const token = useSyncExternalStore(login.subscribe, login.token);
  return token ? <SignedIn key={token} /> : <SignInPage />;
}

function SignedIn() {
  const { project } = useParams({ strict: false });
  const { data: caller, error } = useLiveCaller();
  const account = useAccount();
  if (!caller) return <LoadingOrError what="The board" error={error} />;
  return (
    <CallerContext value={caller}>
      <div className={classes.shell}>
        <header className={classes.bar}>
          <Link to="/" className={classes.brand} aria-label="Yardmaster">
            <img src="/favicon.svg" alt="" width={22} height={22} />
            <Box component="span" visibleFrom="sm">
              Yardmaster
            </Box>
          </Link>
          <ProjectNavigation />
          <nav className={classes.everywhere} aria-label="All projects">
            <NeedsLink />
            <Link to="/fleet" className={design.tab}>
              Fleet
            </Link>
          </nav>
          <PaletteButton />
          <AccountMenu />
        </header>
        <main className={classes.main}>
          {account?.needed && (
            <Box p="xs" pb={0}>
              <AccountNotice />
            </Box>
          )}
          <Outlet />
        </main>
      </div>
      <ChoiceDialog />
      {!project && <LostConnection />}
    </CallerContext>
  );
}

/** A page outside any project keeps the last project's links, so the way back is one click. */
function ProjectNavigation() {
  const params = useParams({ strict: false });
  const last = localStorage.getItem(LAST_PROJECT);
  const { projects } = useProjects();
  const { admin, roles } = useCaller();
  const wanted = params.project ?? projects?.find(({ key }) => key === last)?.key;
  const project = wanted && (admin || roles[wanted.toUpperCase()]) ? wanted : undefined;
  return (
    <>
      <ProjectMenu current={project} />
      {project && <ProjectPages project={project} onCard={params.card !== undefined} />}
    </>
  );
}

function ProjectPages({ project, onCard }: { project: string; onCard: boolean }) {
  const link = { params: { project }, className: design.tab };
  return (
    <nav className={classes.pages} aria-label="Project">
      <Link
        to="/projects/$project"
        activeOptions={{ exact: !onCard, includeSearch: false }}
        {...link}
      >
        Board
      </Link>
      <Link to="/projects/$project/train" {...link}>
        Train
      </Link>
      <Link to="/projects/$project/releases" {...link}>
        Releases
      </Link>
      <Link to="/projects/$project/insights" {...link}>
        Insights
      </Link>
      <Link to="/projects/$project/archive" {...link}>
        Archive
      </Link>
      <Link to="/projects/$project/settings" {...link}>
        Settings
      </Link>
    </nav>
  );
}

function ProjectMenu({ current }: { current?: string }) {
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
