import { useQuery } from '@connectrpc/connect-query';
import {
  Button,
  Group,
  SimpleGrid,
  Stack,
  Switch,
  TagsInput,
  Text,
  TextInput,
} from '@mantine/core';
import type { Project } from '#browser-contracts/board/v1/project';
import { RepositoryService } from '#browser-contracts/release/v1/repository';
import { useCommand } from '../design/command.hook.js';
import design from '../design/design.module.css';
import { Heading, Section } from '../design/layout.view.js';
import { numberCheck, numberIn, textOf } from '../design/numbers.js';
import { OwnerForm, SaveBar } from '../forms/save-bar.view.js';
import { projectStorage, useSettingsForm } from '../forms/settings-form.hook.js';
import {
  COMMAND_LABELS,
  CommandFields,
  withEnvironment,
  withInstallCommand,
} from '../projects/command-fields.view.js';
import { useProject } from '../projects/project.hook.js';
import { useOpenTrial } from '../trial/trial.hook.js';
import { RemovalSection } from './removal.view.js';
import { TEMPLATE_CHECKS, TEMPLATE_LABELS, TemplateFields } from './template-fields.view.js';

const LABELS = {
  name: 'Name',
  ...COMMAND_LABELS,
  maxRounds: 'Rounds at once',
  tags: 'Runner tags',
  askFirst: 'Ask first',
  autoMerge: 'Auto-merge',
  mergeUnchecked: 'Merge without checks',
  stacking: 'Stacking',
  humanReview: 'Human review',
  ...TEMPLATE_LABELS,
};

type Values = Pick<
  ReturnType<typeof withInstallCommand>,
  Exclude<keyof typeof LABELS, 'maxRounds'>
> & { maxRounds: string };

export function GeneralPage() {
  const { is } = useProject();
  return (
    <Stack gap="xl" maw={760}>
      <SettingsForm />
      {is('owner') && <RemovalSection />}
    </Stack>
  );
}

function SettingsForm() {
  const { project, workflow, columnOf } = useProject();
  const repository = useQuery(RepositoryService.method.getRepository, { project: project.key });
  const form = useSettingsForm<Project, Values>({
    name: `${project.key}.general`,
    labels: LABELS,
    valuesOf: (stored) => ({ ...withInstallCommand(stored), maxRounds: textOf(stored.maxRounds) }),
    checks: {
      ...TEMPLATE_CHECKS,
      maxRounds: numberCheck({ whole: true, least: 1, most: 10_000, required: true }),
    },
    ...projectStorage<Values>(project, ({ maxRounds, ...change }) => ({
      ...withEnvironment(change),
      ...(maxRounds && { maxRounds: numberIn(maxRounds) }),
    })),
  });
  const changed = form.unsaved.length > 0;
  const openTrial = useOpenTrial();
  const tryCommands = useCommand(async () => {
    if (!changed || (await form.save())) await openTrial(project.key);
  }, 'The commands were not tried');
  const autoMergeColumn = columnOf(workflow.autoMergeColumn ?? '');

  return (
    <OwnerForm form={form}>
      <Stack gap="lg">
        <Heading title="General">How this project’s cards are run, checked and merged.</Heading>
        <Section title="Project">
          <TextInput {...form.text('name')} />
          {repository.data && (
            <Text size="sm" c="dimmed">
              Cards merge into <code className={design.code}>{repository.data.baseBranch}</code> of{' '}
              <code className={design.code}>{repository.data.url}</code>
            </Text>
          )}
        </Section>
        <Section title="Running">
          <CommandFields values={form.values} decorate={form.decorate} onChange={form.change} />
          <Group gap="xs">
            <Button
              variant="default"
              disabled={form.blocked}
              loading={tryCommands.isPending}
              onClick={() => tryCommands.mutate()}
            >
              {changed ? 'Save and try the commands' : 'Try the commands'}
            </Button>
            <Text size="xs" c="dimmed">
              Runs them on the base branch, and shows the log.
            </Text>
          </Group>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <TextInput
              {...form.text('maxRounds')}
              description="Further cards wait in the queue."
              inputMode="numeric"
            />
            <TagsInput
              {...form.field('tags')}
              description="Every job needs a runner with all of them."
            />
          </SimpleGrid>
          <Switch
            {...form.toggle('askFirst')}
            description="Agents wait for a person to allow each command and edit, even in the sandbox."
          />
        </Section>
        <Section title="Merging">
          <Switch
            {...form.toggle('autoMerge')}
            description={
              autoMergeColumn
                ? `Green work in ${autoMergeColumn.name} merges without anybody pressing Merge.`
                : 'This workflow has no auto-merge column, so the setting has no effect.'
            }
          />
          <Switch
            {...form.toggle('mergeUnchecked')}
            description="With no check command, work merges by itself only if this is on."
          />
          <Switch
            {...form.toggle('stacking')}
            description="A card may start on the finished work of its one dependency, before that has merged."
          />
          <Switch
            {...form.toggle('humanReview')}
            description="A card that the agents have approved waits for a person to move it on."
          />
        </Section>
        <Section title="Branches and messages">
          <TemplateFields values={form.values} decorate={form.decorate} onChange={form.change} />
        </Section>
        <SaveBar form={form} />
      </Stack>
    </OwnerForm>
  );
}
