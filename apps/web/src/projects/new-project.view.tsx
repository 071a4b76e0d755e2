import { skipToken, useQuery } from '@connectrpc/connect-query';
import {
  Button,
  Group,
  Loader,
  Radio,
  SimpleGrid,
  Stack,
  Switch,
  Text,
  TextInput,
} from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useState } from 'react';
import type { Project } from '#browser-contracts/board/v1/project';
import { RepositoryService } from '#browser-contracts/release/v1/repository';
import { forgeAt } from '#forge-kinds';
import { projects } from '../api/clients.js';
import { reasonOf, sentenceOf } from '../api/refusal.js';
import { useCommand } from '../design/command.hook.js';
import { useDraft } from '../design/draft.hook.js';
import { submitProps } from '../design/form.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { capitalised } from '../design/words.js';
import { ConventionFields } from '../forge/convention-fields.view.js';
import {
  CredentialFields,
  credentialOf,
  KindFields,
  NO_CREDENTIAL,
} from '../forge/forge-fields.view.js';
import { CommandFields, type Commands, withEnvironment } from './command-fields.view.js';
import classes from './welcome.module.css';

type Typed = Partial<
  Record<'name' | 'key' | keyof Commands | 'preset' | 'baseBranch' | 'commitAuthor', string> & {
    autoMerge: boolean;
  }
>;

const BLANK = {
  repository: '',
  chosen: {} as { kind?: string; apiUrl?: string },
  typed: {} as Typed,
};

/** A draft never stores a token, and a URL may have one before its host. */
const withoutCredential = (url: string) => url.replace(/^(\s*https?:\/\/)[^/]*@/i, '$1');

function useProjectDraft() {
  const [draft, setDraft, discard] = useDraft('new-project', BLANK);
  const [repository, show] = useState(draft.repository);
  const { chosen, typed } = draft;
  return {
    ...{ repository, chosen, typed, discard },
    setRepository: (text: string) => {
      show(text);
      setDraft({ ...draft, repository: withoutCredential(text) });
    },
    choose: (change: typeof chosen) => setDraft({ ...draft, chosen: { ...chosen, ...change } }),
    type: (change: Typed) => setDraft({ ...draft, typed: { ...typed, ...change } }),
  };
}

function suggestedNames(repository: string) {
  const name = /([^/:]*?)(\.git)?\/*$/.exec(repository)?.[1] ?? '';
  const words = name.toUpperCase().match(/[A-Z]+/g) ?? [];
  const key = words.length > 1 ? words.map((word) => word[0]).join('') : words.join('');
  return { name, key: key.slice(0, 4) };
}

const httpsHostOf = (url: string) => /^https:\/\/([^/]+)\//i.exec(url)?.[1] ?? '';

/** Maps a refusal's reason to the field beside which it is shown. */
const FIELDS: Record<string, string> = { REPOSITORY: 'repository', PROJECT_EXISTS: 'key' };
const fieldOf = (error: unknown) => FIELDS[reasonOf(error) ?? ''];

export function RepositoryForm({ onCreated }: { onCreated: (project: Project) => Promise<void> }) {
  const { repository, setRepository, chosen, choose, typed, type, discard } = useProjectDraft();
  const url = repository.trim();
  const [secret, typeSecret] = useSetState(NO_CREDENTIAL);
  const isRemote = /^[^/]+:/.test(url);
  const kind = isRemote ? (chosen.kind ?? forgeAt(httpsHostOf(url))) : 'git';
  const apiUrl = kind === 'git' ? '' : (chosen.apiUrl ?? '');
  const forge = { kind, apiUrl, credential: credentialOf(kind, secret) };
  const place = { url, forge };
  // An inspection makes the server call the typed host, so the URL is sent only once it is
  // complete.
  const [inspected, setInspected] = useState<typeof place>();
  const inspectIfWhole = () => url && (kind === 'git' || forge.credential) && setInspected(place);
  const inspection = useQuery(RepositoryService.method.inspectRepository, inspected ?? skipToken, {
    retry: false,
  });
  const suggested = {
    ...suggestedNames(url),
    installCommand: inspection.data?.installCommand ?? '',
    setupCommand: inspection.data?.setupCommand ?? '',
    checkCommand: inspection.data?.checkCommand ?? '',
    preset: 'simple',
    baseBranch: '',
    commitAuthor: '',
  };
  // Auto-merge is on by default only for the team preset, where an approver accepts each card
  // before it merges.
  const values = { ...suggested, autoMerge: typed.preset === 'team', ...typed };
  const create = useCommand(async () => {
    await onCreated(
      await projects.createProject({ ...withEnvironment(values), repository: url, forge }),
    );
    discard();
  });

  const seen = JSON.stringify(inspected) === JSON.stringify(place);
  const failure = seen && inspection.error && sentenceOf(inspection.error);
  const ofCredential = reasonOf(inspection.error) === 'FORGE_CREDENTIAL';
  const refusalAt = (field: string) => fieldOf(create.error) === field && sentenceOf(create.error);
  // The first Enter only inspects the repository and shows the suggestions, so that nobody gets
  // commands that they have not seen.
  function submit() {
    if (!seen) setInspected(place);
    else if (inspection.data) create.mutate();
    else void inspection.refetch();
  }

  return (
    <form {...submitProps(submit)} onChange={() => create.isError && create.reset()}>
      <Stack>
        <TextInput
          label="Repository"
          description={
            seen && inspection.data
              ? `Found it. Cards will merge into ${values.baseBranch.trim() || inspection.data.baseBranch}.`
              : 'A git URL, or a path on the server. Agents work in copies, never in your checkout.'
          }
          placeholder="/home/you/shop"
          required
          withAsterisk={false}
          spellCheck={false}
          value={repository}
          onChange={(event) => setRepository(event.target.value)}
          onBlur={inspectIfWhole}
          rightSection={inspection.isLoading && <Loader size={14} />}
          error={(!ofCredential && failure) || refusalAt('repository')}
        />
        {isRemote && (
          <Stack onBlur={inspectIfWhole}>
            <KindFields values={forge} onChange={choose} />
            <CredentialFields
              kind={kind}
              values={secret}
              error={(ofCredential && failure) || false}
              onChange={typeSecret}
            />
          </Stack>
        )}
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <TextInput
            label="Name"
            description="What the project is called here."
            value={values.name}
            onChange={(event) => type({ name: event.target.value })}
          />
          <TextInput
            label="Key"
            description={`Letters that number its cards, as in ${values.key || 'SHOP'}-42.`}
            value={values.key}
            onChange={(event) =>
              type({ key: event.target.value.toUpperCase().replace(/[^A-Z]/g, '') })
            }
            required={seen && inspection.isSuccess}
            withAsterisk={false}
            maxLength={10}
            error={refusalAt('key')}
          />
        </SimpleGrid>
        <ConventionFields
          values={values}
          defaults={inspection.data}
          branches={inspection.data?.branches}
          onChange={type}
        />
        <CommandFields values={values} onChange={type} />
        <PresetField value={values.preset} onChange={(preset) => type({ preset })} />
        {!fieldOf(create.error) && <RefusalNotice error={create.error} />}
        <Group justify="space-between">
          <Switch
            label="Auto-merge"
            description="Finished work merges by itself once its checks pass."
            checked={values.autoMerge}
            onChange={(event) => type({ autoMerge: event.target.checked })}
          />
          <Button
            type="submit"
            size="sm"
            loading={create.isPending}
            disabled={inspection.isLoading}
          >
            Create project
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

const PRESETS = {
  simple: 'Five columns. You press Run, and one agent builds the card.',
  flow: 'Seven columns. Agents break epics down and pull the work along.',
  team: 'Thirteen columns. Eleven agents build, review, test and accept.',
};

function PresetField(props: { value: string; onChange: (preset: string) => void }) {
  return (
    <Radio.Group label="Workflow" {...props}>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
        {Object.entries(PRESETS).map(([preset, summary]) => (
          <Radio.Card key={preset} value={preset} className={classes.preset}>
            <Text span size="sm" fw={600}>
              {capitalised(preset)}
            </Text>
            <Text span size="xs" c="dimmed">
              {summary}
            </Text>
          </Radio.Card>
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}
