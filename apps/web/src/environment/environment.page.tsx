import { skipToken, useQuery } from '@connectrpc/connect-query';
import { Button, Group, Stack, Switch, Text, TextInput } from '@mantine/core';
import type { Project } from '#browser-contracts/board/v1/project';
import { SecretService } from '#browser-contracts/fleet/v1/secret';
import { namesIn, type RegistryKind } from '#job-environment';
import { projects } from '../api/clients.js';
import { useCommand } from '../design/command.hook.js';
import { CommandInput } from '../design/form.view.js';
import { Heading, Section } from '../design/layout.view.js';
import { OwnerForm, SaveBar } from '../forms/save-bar.view.js';
import { projectStorage, useSettingsForm } from '../forms/settings-form.hook.js';
import { COMMAND_DESCRIPTIONS, COMMAND_LABELS } from '../projects/command-fields.view.js';
import { useProject } from '../projects/project.hook.js';
import { type Entry, SECRET_FILES, SERVICES, VARIABLES } from './entry-kinds.js';
import { EntryList } from './entry-list.view.js';
import { environmentOf } from './environment.js';
import { HostList } from './host-list.view.js';

const REGISTRIES = {
  npm: 'npm registry',
  pypi: 'PyPI index',
  go: 'Go module proxy',
} satisfies Record<RegistryKind, string>;

const KINDS = Object.keys(REGISTRIES) as RegistryKind[];

const LABELS = {
  installCommand: COMMAND_LABELS.installCommand,
  installInputs: 'Install inputs',
  openInternet: 'Open internet',
  ...REGISTRIES,
};

type Values = Record<Exclude<keyof typeof LABELS, 'openInternet'>, string> & {
  openInternet: boolean;
};

function valuesOf(project: Project): Values {
  const { installCommand, installInputs, openInternet, registries } = environmentOf(project);
  const { npm = '', pypi = '', go = '' } = registries;
  return { installCommand, installInputs: installInputs.join('\n'), openInternet, npm, pypi, go };
}

function settingsOf(change: Partial<Values>, present: Project) {
  const values = { ...valuesOf(present), ...change };
  const named = KINDS.filter((kind) => values[kind].trim());
  return {
    environment: {
      installCommand: values.installCommand,
      installInputs: values.installInputs.split('\n').filter((line) => line.trim()),
      openInternet: values.openInternet,
      registries: Object.fromEntries(named.map((kind) => [kind, values[kind]])),
    },
  };
}

export function EnvironmentPage() {
  return (
    <Stack gap="xl" maw={760}>
      <EnvironmentForm />
      <HostList />
      <EntryList kind={VARIABLES} />
      <EntryList kind={SERVICES} />
      <SecretFiles />
    </Stack>
  );
}

function EnvironmentForm() {
  const { project } = useProject();
  const form = useSettingsForm<Project, Values>({
    name: `${project.key}.environment`,
    labels: LABELS,
    valuesOf,
    ...projectStorage<Values>(project, settingsOf),
  });
  return (
    <OwnerForm form={form}>
      <Stack gap="lg">
        <Heading title="Environment">
          What each job finds around its checkout, and what it may reach.
        </Heading>
        <Section title="Install">
          <CommandInput
            {...form.text('installCommand')}
            description={COMMAND_DESCRIPTIONS.installCommand}
          />
          <CommandInput
            {...form.text('installInputs')}
            description="The files that the install reads, one path or glob to a line. Empty, the usual manifests and lock files."
          />
          <ClearInstalls />
        </Section>
        <Section title="Network">
          <Switch
            {...form.toggle('openInternet')}
            description="Jobs may reach every public host, and so can send the code and their secrets anywhere."
          />
          {KINDS.map((kind) => (
            <TextInput
              key={kind}
              {...form.text(kind)}
              placeholder="The runner’s own"
              inputMode="url"
              spellCheck={false}
            />
          ))}
        </Section>
        <SaveBar form={form} />
      </Stack>
    </OwnerForm>
  );
}

function ClearInstalls() {
  const { project } = useProject();
  const clear = useCommand(
    () => projects.clearInstalls({ project: project.key }),
    'The installs were not cleared',
  );
  return (
    <Group gap="xs">
      <Button
        variant="default"
        disabled={!environmentOf(project).installCommand}
        loading={clear.isPending}
        onClick={() => clear.mutate()}
      >
        Clear kept installs
      </Button>
      <Text size="xs" c="dimmed" role="status">
        {clear.isSuccess && 'Cleared. '}Each runner installs again for its next job.
      </Text>
    </Group>
  );
}

function SecretFiles() {
  const { project, is } = useProject();
  const request = is('member') ? { project: project.key } : skipToken;
  const { data } = useQuery(SecretService.method.listSecrets, request);
  function warningOf({ text }: Entry) {
    const { variables } = environmentOf(project);
    const missing = namesIn(text).filter(
      (name) => !Object.hasOwn(variables, name) && data?.secrets.every((one) => one.name !== name),
    );
    if (missing.length === 0) return undefined;
    return `No job gets this file until there is a secret or a variable called ${missing.join(', ')}.`;
  }
  return <EntryList kind={SECRET_FILES} warningOf={warningOf} />;
}
