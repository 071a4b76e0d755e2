import { Button, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconArrowRight, IconUsers } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import type { Project } from '#browser-contracts/board/v1/project';
import { useCaller } from '../api/caller.hook.js';
import { projects as projectService } from '../api/clients.js';
import { useCommand } from '../design/command.hook.js';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { useOpenTrial } from '../trial/trial.hook.js';
import { RepositoryForm } from './new-project.view.js';
import { useProjects } from './project.hook.js';
import { firstStepsKey } from './project.page.js';
import { RunnerNotice } from './readiness.view.js';
import classes from './welcome.module.css';

export function WelcomePage() {
  const { admin } = useCaller();
  const { projects, error } = useProjects();
  const navigate = useNavigate();
  const openTrial = useOpenTrial();
  const open = ({ key }: Project) =>
    navigate({ to: '/projects/$project', params: { project: key } });
  function tryFirst({ key }: Project) {
    // A removed project may have had the same key, and have left this flag behind.
    localStorage.removeItem(firstStepsKey(key));
    return openTrial(key);
  }
  const sample = useCommand(
    async () => open(await projectService.createSampleProject({})),
    'The sample project was not created',
  );
  useDocumentTitle('Welcome · Yardmaster');

  if (!projects) return <LoadingOrError what="Your projects" error={error} />;
  if (!admin) {
    return (
      <EmptyState icon={IconUsers} title="Projects are created by an admin">
        Ask one to create a project, or an owner to invite you to theirs.
      </EmptyState>
    );
  }
  return (
    <div className={classes.page}>
      <Stack maw={680} mx="auto">
        <div>
          <Title order={1}>{projects.length === 0 ? 'Welcome to Yardmaster' : 'New project'}</Title>
          <Text c="dimmed" mt={4}>
            Write a card and press Run. An agent builds it, your checks judge it, and it merges.
          </Text>
        </div>
        {!projects.some((project) => project.sample) && (
          <Group component="section" className={classes.panel} justify="space-between">
            <Stack gap={2} flex="1 1 300px">
              <Title order={2}>Watch a card go through</Title>
              <Text size="sm" c="dimmed">
                A small web project with a few cards to run. Its agent is a script, not a model, so
                it needs no key and costs nothing.
              </Text>
            </Stack>
            <Button
              size="sm"
              rightSection={<IconArrowRight size={16} />}
              loading={sample.isPending}
              onClick={() => sample.mutate()}
            >
              Try the sample project
            </Button>
          </Group>
        )}
        <Stack component="section" className={classes.panel}>
          <Title order={2}>Use your own repository</Title>
          <RunnerNotice />
          <RepositoryForm onCreated={tryFirst} />
        </Stack>
      </Stack>
    </div>
  );
}
