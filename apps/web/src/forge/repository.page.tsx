import { useQuery } from '@connectrpc/connect-query';
import { NativeSelect, Stack, TagsInput, Text, TextInput } from '@mantine/core';
import {
  ForgeService,
  type ForgeSettings,
  ForgeSettingsSchema,
} from '#browser-contracts/release/v1/forge';
import { useCaller } from '../api/caller.hook.js';
import { maskOf } from '../api/clients.js';
import { LoadingOrError } from '../design/empty-state.view.js';
import { Heading, Section } from '../design/layout.view.js';
import { OwnerForm, SaveBar } from '../forms/save-bar.view.js';
import { useSettingsForm } from '../forms/settings-form.hook.js';
import { useProject } from '../projects/project.hook.js';
import { ConventionFields } from './convention-fields.view.js';
import {
  CredentialFields,
  credentialOf,
  KindFields,
  NO_CREDENTIAL,
  type TypedCredential,
} from './forge-fields.view.js';
import { SigningFields } from './signing-fields.view.js';
import { forges, Webhook } from './webhook.view.js';

const LABELS = {
  url: 'URL or path',
  kind: 'Forge',
  apiUrl: 'API URL',
  credential: 'Credential',
  baseBranch: 'Base branch',
  commitAuthor: 'Commit author',
  signCommits: 'Sign commits',
  signingKey: 'Signing key',
  mergeMethod: 'Merge method',
  expectedChecks: 'Expected checks',
};

type Values = Pick<ForgeSettings, keyof typeof LABELS & keyof ForgeSettings> & {
  credential: TypedCredential;
  signingKey: string;
};

const MERGE_METHODS = [
  { value: 'merge', label: "Merge: keep the card's commits" },
  { value: 'squash', label: 'Squash: one commit for each card' },
  { value: 'rebase', label: "Rebase: replay the card's commits" },
];

export function RepositoryPage() {
  const { project, is } = useProject();
  const { data, error } = useQuery(ForgeService.method.getForgeSettings, { project: project.key });
  if (!data) return <LoadingOrError what="The repository's settings" error={error} />;
  return (
    <Stack gap="lg" maw={760}>
      <Heading title="Repository">Where the code is, and how pull requests reach it.</Heading>
      <SettingsForm key={project.key} stored={data} />
      {data.kind !== 'git' && is('owner') && <Webhook />}
    </Stack>
  );
}

function SettingsForm({ stored }: { stored: ForgeSettings }) {
  const { project } = useProject();
  const { admin } = useCaller();
  const form = useSettingsForm<ForgeSettings, Values>({
    name: `${project.key}.repository`,
    labels: LABELS,
    stored,
    valuesOf: (settings) => ({ ...settings, credential: NO_CREDENTIAL, signingKey: '' }),
    secrets: ['credential', 'signingKey'],
    read: () => forges.getForgeSettings({ project: project.key }),
    write: ({ credential = NO_CREDENTIAL, signingKey, ...settings }, { kind, version }) =>
      forges.updateForgeSettings({
        ...{ project: project.key, settings, signingKey, version },
        updateMask: maskOf(ForgeSettingsSchema, settings),
        credential: credentialOf(settings.kind ?? kind, credential),
      }),
  });
  const { values, change, decorate } = form;

  return (
    <OwnerForm form={form}>
      <Stack gap="lg">
        <Section title="Location">
          <TextInput
            {...form.text('url')}
            description="Only an admin changes where the repository is."
            spellCheck={false}
            disabled={!admin}
          />
          <KindFields values={values} disabled={!admin} decorate={decorate} onChange={change} />
        </Section>
        {values.kind !== 'git' && (
          <Section title="Credential">
            {stored.credentialKind !== 'none' && (
              <Text size="sm" c="dimmed">
                {stored.appId ? `The key of the GitHub App ${stored.appId}` : 'A token'} is stored.
                It stays until another is entered here.
              </Text>
            )}
            <CredentialFields
              kind={values.kind}
              values={values.credential}
              onChange={(typed) => change({ credential: { ...values.credential, ...typed } })}
            />
          </Section>
        )}
        <Section title="Base branch and commits">
          <ConventionFields
            values={values}
            defaults={{ commitAuthor: stored.commitAuthor ? '' : stored.effectiveCommitAuthor }}
            decorate={decorate}
            onChange={change}
          />
          <SigningFields
            key={stored.signingPublicKey}
            values={values}
            publicKey={stored.signingPublicKey}
            decorate={decorate}
            onChange={change}
          />
        </Section>
        <Section title="Merging">
          <NativeSelect {...form.text('mergeMethod')} data={MERGE_METHODS} />
          {values.kind !== 'git' && (
            <TagsInput
              {...form.field('expectedChecks')}
              description="Nothing merges until these have passed. Empty, those that recent pull requests all ran."
              splitChars={[]}
            />
          )}
        </Section>
        <SaveBar form={form} label="Try and save" saved="The settings work, and are saved." />
      </Stack>
    </OwnerForm>
  );
}
