import { useQuery } from '@connectrpc/connect-query';
import { Button, Stack } from '@mantine/core';
import { IconPlus, IconWebhook } from '@tabler/icons-react';
import { useState } from 'react';
import { WebhookService, type WebhookWithSecret } from '#browser-contracts/gateway/v1/webhook';
import { useCaller } from '../api/caller.hook.js';
import design from '../design/design.module.css';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { Heading } from '../design/layout.view.js';
import { OneTimeSecret } from '../design/one-time-secret.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { useProject } from '../projects/project.hook.js';
import { polling } from './webhook-client.js';
import { WebhookDialog } from './webhook.dialog.js';
import { WebhookView } from './webhook.view.js';

export function WebhooksPage() {
  if (useProject().is('owner')) return <Webhooks />;
  return (
    <EmptyState icon={IconWebhook} title="Only an owner manages webhooks">
      Ask one of those listed under Members.
    </EmptyState>
  );
}

function Webhooks() {
  const project = useProject().project.key;
  const { admin } = useCaller();
  const { data, error } = useQuery(WebhookService.method.listWebhooks, { project }, polling);
  const [dialog, setDialog] = useState<{ id?: string }>();
  const editing = data?.webhooks.find(({ id }) => id === dialog?.id);
  const [made, setMade] = useState<WebhookWithSecret>();
  const add = admin && (
    <Button leftSection={<IconPlus size={14} />} onClick={() => setDialog({})}>
      New webhook
    </Button>
  );
  return (
    <Stack maw={760}>
      <Heading title="Webhooks" action={add}>
        What happens to this project’s cards is posted to each of these, signed and in order.
      </Heading>
      {made && (
        <OneTimeSecret
          label="Signing secret"
          secret={made.secret}
          onDone={() => setMade(undefined)}
        >
          Give this secret to the receiver, to verify with any Standard Webhooks library.
        </OneTimeSecret>
      )}
      {!data && <LoadingOrError what="The webhooks" error={error} />}
      <SteadyList className={design.stack} items={data?.webhooks} keyOf={byId}>
        {(webhook) => (
          <WebhookView
            webhook={webhook}
            onEdit={() => setDialog({ id: webhook.id })}
            onRenewed={setMade}
          />
        )}
      </SteadyList>
      {data?.webhooks.length === 0 && (
        <EmptyState icon={IconWebhook} title="No webhooks yet">
          {admin
            ? 'Add one to tell another service of new cards, questions or merges.'
            : 'Ask an admin to add one, since the server will call its address.'}
        </EmptyState>
      )}
      {dialog && (editing || !dialog.id) && (
        <WebhookDialog editing={editing} onMade={setMade} onClose={() => setDialog(undefined)} />
      )}
    </Stack>
  );
}
