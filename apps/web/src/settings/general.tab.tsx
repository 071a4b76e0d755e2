import { useQuery } from '@connectrpc/connect-query';
import {
  Button,
  Fieldset,
  Group,
  NumberInput,
  Stack,
  Switch,
  TagsInput,
  Text,
  TextInput,
} from '@mantine/core';
import { type Project, ProjectSchema } from '#browser-contracts/board/v1/project';
import { RepositoryService } from '#browser-contracts/release/v1/repository';
import { sendDraft, useCommand } from '../api/command.hook.js';
import { reasonOf } from '../api/refusal.js';
import { projects } from '../api/rpc.client.js';
import { maskOf } from '../api/update-mask.js';
import design from '../design/design.module.css';
import { useDraft } from '../design/draft.hook.js';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';
import { CommandFields } from '../projects/command.fields.js';
import { useProject } from '../projects/project.context.js';
import { useOpenTrial } from '../trial/trial.client.js';
import { Heading } from './heading.view.js';
import { RemovalSection } from './removal.view.js';
import { SaveRow } from './save.view.js';
import { Section } from './section.view.js';
import { TemplateFields } from './template.fields.js';

type Settings = Partial<Omit<Project, '$typeName' | '$unknown'>>;

export function GeneralTab() {
  const { is } = useProject();
  return (
    <Stack gap="xl" maw={760}>
      <SettingsForm />
      {is('owner') && <RemovalSection />}
    </Stack>
  );
}

function SettingsForm() {
  const { project, workflow, columnOf, is } = useProject();
  const repository = useQuery(RepositoryService.method.getRepository, { project: project.key });
  const [edit, setEdit] = useDraft<{ settings: Settings; version: number } | null>(
    `${project.key}.settings`,
    null,
  );
  const values = { ...project, ...edit?.settings };
  const change = (settings: Settings) =>
    setEdit({
      settings: { ...edit?.settings, ...settings },
      version: edit?.version ?? project.version,
    });

  const save = useCommand(({ settings, version }: NonNullable<typeof edit>) =>
    projects.updateProject({
      project: project.key,
      settings,
      updateMask: maskOf(ProjectSchema, settings),
      version,
    }),
  );
  const stale = reasonOf(save.error) === 'STALE_VERSION';
  const submit = () =>
    edit &&
    sendDraft(save, stale ? { ...edit, version: project.version } : edit, () => setEdit(null));
  const openTrial = useOpenTrial();
  const tryCommands = useCommand(async () => {
    if (edit) await save.mutateAsync(stale ? { ...edit, version: project.version } : edit);
    setEdit(null);
    await openTrial(project.key);
  });
  const autoMergeColumn = columnOf(workflow.autoMergeColumn ?? '');

  return (
    <form {...submitting(submit)}>
      <Fieldset variant="unstyled" disabled={!is('owner')} mx={0}>
        <Stack gap="lg">
          <Heading title="General">How this project’s cards are run, checked and merged.</Heading>
          <Section title="Project">
            <TextInput
              label="Name"
              value={values.name}
              onChange={(event) => change({ name: event.target.value })}
            />
            {repository.data && (
              <Text size="sm" c="dimmed">
                Cards merge into <code className={design.code}>{repository.data.baseBranch}</code>{' '}
                of <code className={design.code}>{repository.data.url}</code>
              </Text>
            )}
          </Section>
          <Section title="Running">
            <CommandFields values={values} onChange={change} />
            <Group gap="xs">
              <Button
                variant="default"
                loading={tryCommands.isPending}
                onClick={() => tryCommands.mutate()}
              >
                {edit ? 'Save and try the commands' : 'Try the commands'}
              </Button>
              <Text size="xs" c="dimmed">
                Runs both on the base branch, and shows the log.
              </Text>
            </Group>
            <Group grow align="start">
              <NumberInput
                label="Rounds at once"
                description="Further cards wait in the queue."
                min={1}
                allowDecimal={false}
                allowNegative={false}
                value={values.maxRounds || ''}
                onChange={(value) => change({ maxRounds: Number(value) })}
              />
              <TagsInput
                label="Runner tags"
                description="Every job needs a runner with all of them."
                value={values.tags}
                onChange={(tags) => change({ tags })}
              />
            </Group>
            <Switch
              label="Ask first"
              description="Agents wait for a person to allow each command and edit, even in the sandbox."
              checked={values.askFirst}
              onChange={(event) => change({ askFirst: event.target.checked })}
            />
          </Section>
          <Section title="Merging">
            <Switch
              label="Auto-merge"
              description={
                autoMergeColumn
                  ? `Green work in ${autoMergeColumn.name} merges without anybody pressing Merge.`
                  : 'This workflow has no auto-merge column, so the setting has no effect.'
              }
              checked={values.autoMerge}
              onChange={(event) => change({ autoMerge: event.target.checked })}
            />
            <Switch
              label="Merge without checks"
              description="With no check command, work merges by itself only if this is on."
              checked={values.mergeUnchecked}
              onChange={(event) => change({ mergeUnchecked: event.target.checked })}
            />
            <Switch
              label="Stacking"
              description="A card may start on the finished work of its one dependency, before that has merged."
              checked={values.stacking}
              onChange={(event) => change({ stacking: event.target.checked })}
            />
            <Switch
              label="Human review"
              description="A card that the agents have approved waits for a person to move it on."
              checked={values.humanReview}
              onChange={(event) => change({ humanReview: event.target.checked })}
            />
          </Section>
          <Section title="Branches and messages">
            <TemplateFields values={values} onChange={change} />
          </Section>
          <RefusalNotice error={save.error} />
          <SaveRow changed={!!edit} save={save} label={stale ? 'Save mine anyway' : 'Save'} />
        </Stack>
      </Fieldset>
    </form>
  );
}
