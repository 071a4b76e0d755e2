import { useQuery } from '@connectrpc/connect-query';
import { Checkbox, Modal, SimpleGrid, Stack, Switch, TextInput } from '@mantine/core';
import { EventService } from '#browser-contracts/board/v1/event';
import type { Webhook, WebhookWithSecret } from '#browser-contracts/gateway/v1/webhook';
import { useCaller } from '../api/caller.hook.js';
import { submitProps } from '../design/form.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { SaveBar } from '../forms/save-bar.view.js';
import { useSettingsForm } from '../forms/settings-form.hook.js';
import { useProject } from '../projects/project.hook.js';
import { webhooks } from './webhook-client.js';

interface Props {
  editing?: Webhook;
  onMade: (made: WebhookWithSecret) => void;
  onClose: () => void;
}

type Stored = Pick<Webhook, 'url' | 'types' | 'version'>;

const BLANK: Stored = { url: '', types: [], version: 0 };
const EVERY_TYPE = 'every type';

export function WebhookDialog({ editing, onMade, onClose }: Props) {
  const project = useProject().project.key;
  const { admin } = useCaller();
  const known = useQuery(EventService.method.listEventTypes, {});
  const form = useSettingsForm({
    name: `${project}.webhook.${editing?.id ?? 'new'}`,
    labels: { url: 'URL', types: 'Types' },
    // The URLs of chat services hold their token.
    secrets: ['url'],
    stored: editing ?? BLANK,
    valuesOf: ({ url, types }): { url: string; types: string[] | typeof EVERY_TYPE } => ({
      url,
      types: types.length > 0 ? types.toSorted() : EVERY_TYPE,
    }),
    checks: { types: (types) => (types.length > 0 ? undefined : 'Choose at least one type.') },
    async read(): Promise<Stored> {
      const all = editing ? (await webhooks.listWebhooks({ project })).webhooks : [];
      return all.find(({ id }) => id === editing?.id) ?? editing ?? BLANK;
    },
    async write(change, { version }) {
      const fields = {
        project,
        url: change.url,
        types: change.types === EVERY_TYPE ? [] : change.types,
      };
      if (!editing) {
        onMade(await webhooks.createWebhook(fields));
        return BLANK;
      }
      const updateMask = { paths: Object.keys(change) };
      return webhooks.updateWebhook({ ...fields, webhook: editing.id, updateMask, version });
    },
  });
  const { types } = form.values;
  function close() {
    form.discard();
    onClose();
  }
  return (
    <Modal
      opened
      title={editing ? 'Edit webhook' : 'New webhook'}
      size={620}
      closeOnClickOutside={form.unsaved.length === 0}
      onClose={close}
    >
      <form {...submitProps(async () => (await form.save()) && close())}>
        <Stack>
          <TextInput
            {...form.text('url')}
            data-autofocus
            description={admin ? 'Redirects are not followed.' : 'Only an admin can change it.'}
            placeholder="https://example.com/yardmaster"
            readOnly={!admin}
          />
          <Switch
            label="Every type of event"
            checked={types === EVERY_TYPE}
            onChange={({ target }) => form.change({ types: target.checked ? EVERY_TYPE : [] })}
          />
          {types !== EVERY_TYPE && (
            <Checkbox.Group
              {...form.decorate('types')}
              value={types}
              onChange={(chosen) => form.change({ types: chosen.toSorted() })}
            >
              <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs" my="xs">
                {known.data?.types.map(({ name, description }) => (
                  <Checkbox key={name} value={name} label={name} description={description} />
                ))}
              </SimpleGrid>
            </Checkbox.Group>
          )}
          <RefusalNotice error={known.error} />
          <SaveBar form={form} label={editing ? 'Save' : 'Create'} />
        </Stack>
      </form>
    </Modal>
  );
}
