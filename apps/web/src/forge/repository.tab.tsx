import { useQuery } from '@connectrpc/connect-query';
import { Fieldset, NativeSelect, Stack, TagsInput, Text, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useState } from 'react';
import {
  ForgeService,
  type ForgeSettings,
  ForgeSettingsSchema,
} from '#browser-contracts/release/v1/forge';
import { useCommand } from '../api/command.hook.js';
import { maskOf } from '../api/update-mask.js';
import { Unread } from '../design/empty.view.js';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useCaller } from '../login/caller.context.js';
import { useProject } from '../projects/project.context.js';
import { Heading } from '../settings/heading.view.js';
import { SaveRow } from '../settings/save.view.js';
import { Section } from '../settings/section.view.js';
import { ConventionFields } from './convention.fields.js';
import { forges } from './forge.client.js';
import { CredentialFields, credentialOf, KindFields, NO_CREDENTIAL } from './forge.fields.js';
import { SigningFields } from './signing.fields.js';
import { Webhook } from './webhook.view.js';

type Edit = Partial<Omit<ForgeSettings, '$typeName' | '$unknown'>>;

const MERGE_METHODS = [
  { value: 'merge', label: "Merge: keep the card's commits" },
  { value: 'squash', label: 'Squash: one commit for each card' },
  { value: 'rebase', label: "Rebase: replay the card's commits" },
];

export function RepositoryTab() {
  const { project, is } = useProject();
  const { data, error } = useQuery(ForgeService.method.getForgeSettings, { project: project.key });
  if (!data) return <Unread what="The repository's settings" error={error} />;
  return (
    <Stack gap="lg" maw={760}>
      <Heading title="Repository">Where the code is, and how pull requests reach it.</Heading>
      <SettingsForm stored={data} />
      {data.kind !== 'git' && is('owner') && <Webhook />}
    </Stack>
  );
}

function SettingsForm({ stored }: { stored: ForgeSettings }) {
  const { project, is } = useProject();
  const { admin } = useCaller();
  const [edit, setEdit] = useState<Edit>({});
  const [typed, type] = useSetState(NO_CREDENTIAL);
  const [privateKey, setPrivateKey] = useState<string>();
  const change = (more: Edit) => setEdit({ ...edit, ...more });
  const values = { ...stored, ...edit };
  const credential = credentialOf(values.kind, typed);
  const signingKey = values.signCommits ? privateKey?.trim() : undefined;
  const changed = credential !== undefined || !!signingKey || Object.keys(edit).length > 0;

  const save = useCommand(() => {
    const updateMask = maskOf(ForgeSettingsSchema, edit);
    return forges.updateForgeSettings({
      project: project.key,
      settings: edit,
      updateMask,
      credential,
      signingKey,
    });
  });
  function forget() {
    setEdit({});
    type(NO_CREDENTIAL);
    setPrivateKey(undefined);
  }

  return (
    <form {...submitting(() => save.mutate(undefined, { onSuccess: forget }))}>
      <Fieldset variant="unstyled" mx={0} disabled={!is('owner')}>
        <Stack gap="lg">
          <Section title="Location">
            <TextInput
              label="URL or path"
              description="Only an admin changes where the repository is."
              spellCheck={false}
              disabled={!admin}
              value={values.url}
              onChange={(event) => change({ url: event.target.value })}
            />
            <KindFields values={values} disabled={!admin} onChange={change} />
          </Section>
          {values.kind !== 'git' && (
            <Section title="Credential">
              {stored.credentialKind !== 'none' && (
                <Text size="sm" c="dimmed">
                  {stored.appId ? `The key of the GitHub App ${stored.appId}` : 'A token'} is
                  stored. It stays until another is entered here.
                </Text>
              )}
              <CredentialFields kind={values.kind} values={typed} onChange={type} />
            </Section>
          )}
          <Section title="Base branch and commits">
            <ConventionFields
              values={values}
              defaults={{ commitAuthor: stored.commitAuthor ? '' : stored.effectiveCommitAuthor }}
              onChange={change}
            />
            <SigningFields
              signs={values.signCommits}
              publicKey={stored.signingPublicKey}
              privateKey={privateKey}
              onSwitch={(signCommits) => change({ signCommits })}
              onType={setPrivateKey}
            />
          </Section>
          <Section title="Merging">
            <NativeSelect
              label="Merge method"
              data={MERGE_METHODS}
              value={values.mergeMethod}
              onChange={(event) => change({ mergeMethod: event.target.value })}
            />
            {values.kind !== 'git' && (
              <TagsInput
                label="Expected checks"
                description="Nothing merges until these have passed. Empty, those that recent pull requests all ran."
                splitChars={[]}
                value={values.expectedChecks}
                onChange={(expectedChecks) => change({ expectedChecks })}
              />
            )}
          </Section>
          <RefusalNotice error={save.error} />
          <SaveRow
            changed={changed}
            save={save}
            label="Try and save"
            saved="The settings work, and are saved."
          />
        </Stack>
      </Fieldset>
    </form>
  );
}
