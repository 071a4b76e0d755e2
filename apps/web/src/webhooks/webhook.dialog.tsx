import { useQuery } from '@connectrpc/connect-query';
import {
  Button,
  Checkbox,
  Group,
  Modal,
  SimpleGrid,
  Stack,
  Switch,
  TextInput,
} from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { EventService } from '#browser-contracts/board/v1/event';
import type { Webhook, WebhookWithSecret } from '#browser-contracts/gateway/v1/webhook';
import { useCommand } from '../api/command.hook.js';
import { submitting } from '../design/form.events.js';
import { RefusalNotice } from '../design/notice.view.js';
import { useCaller } from '../login/caller.context.js';
import { useProject } from '../projects/project.context.js';
import { webhooks } from './webhook.client.js';

interface Props {
  editing?: Webhook;
  onMade: (made: WebhookWithSecret) => void;
  onClose: () => void;
}

export function WebhookDialog({ editing, onMade, onClose }: Props) {
  const project = useProject().project.key;
  const { admin } = useCaller();
  const known = useQuery(EventService.method.listEventTypes, {});
  const [{ url, all, chosen }, change] = useSetState({
    url: editing?.url ?? '',
    all: !editing?.types.length,
    chosen: editing?.types ?? [],
  });
  const save = useCommand(async () => {
    const fields = { project, url, types: all ? [] : chosen };
    if (editing) {
      const updateMask = { paths: url === editing.url ? ['types'] : ['url', 'types'] };
      await webhooks.updateWebhook({ ...fields, webhook: editing.id, updateMask });
    } else onMade(await webhooks.createWebhook(fields));
    onClose();
  });
  const complete = url.trim() !== '' && (all || chosen.length > 0);
  return (
    <Modal opened title={editing ? 'Edit webhook' : 'New webhook'} size={620} onClose={onClose}>
      <form {...submitting(save.mutate)}>
        <Stack>
          <TextInput
            data-autofocus
            label="URL"
            description={admin ? 'Redirects are not followed.' : 'Only an admin can change it.'}
            placeholder="https://example.com/yardmaster"
            readOnly={!admin}
            value={url}
            onChange={(event) => change({ url: event.target.value })}
          />
          <Switch
            label="Every type of event"
            checked={all}
            onChange={(event) => change({ all: event.target.checked })}
          />
          {!all && (
            <Checkbox.Group
              label="Types"
              value={chosen}
              onChange={(types) => change({ chosen: types })}
            >
              <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs" mt="xs">
                {known.data?.types.map(({ name, description }) => (
                  <Checkbox key={name} value={name} label={name} description={description} />
                ))}
              </SimpleGrid>
            </Checkbox.Group>
          )}
          <RefusalNotice error={save.error ?? known.error} />
          <Group justify="end">
            <Button type="submit" disabled={!complete} loading={save.isPending}>
              {editing ? 'Save' : 'Create'}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
