import { Box, Button, Group, Stack, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import type { Webhook, WebhookWithSecret } from '#browser-contracts/gateway/v1/webhook';
import { useCommand } from '../api/command.hook.js';
import { choose } from '../design/choice.dialog.js';
import design from '../design/design.module.css';
import { Notice } from '../design/notice.view.js';
import { dateAndTime } from '../design/words.js';
import { Deliveries } from './deliveries.view.js';
import { webhooks } from './webhook.client.js';

interface Props {
  webhook: Webhook;
  onEdit: () => void;
  onRenewed: (renewed: WebhookWithSecret) => void;
}

export function WebhookView({ webhook, onEdit, onRenewed }: Props) {
  const { project, id, url, types } = webhook;
  const named = { project, webhook: id };
  const test = useCommand(() => webhooks.testWebhook(named), 'The test event was not sent');
  const renew = useCommand(async () => {
    const answer = await choose({
      title: 'Renew the secret?',
      message: 'The receiver has a day to take up the new one. Until then both sign.',
      answers: { renew: 'Renew' },
    });
    if (answer) onRenewed(await webhooks.renewSigningSecret(named));
  }, 'The secret was not renewed');
  const remove = useCommand(async () => {
    const answer = await choose({
      title: 'Remove this webhook?',
      message: 'Events that it has not been sent yet will not be sent.',
      answers: { remove: 'Remove' },
    });
    if (answer) await webhooks.deleteWebhook(named);
  }, 'The webhook was not removed');
  return (
    <Stack component="section" aria-label={url} className={design.panel} p="md" gap="sm">
      <Group gap="xs">
        <Box flex="1 1 240px" miw={0}>
          <Text size="sm" fw={500} truncate title={url}>
            {url}
          </Text>
          <Text size="xs" c="dimmed">
            {types.join(' · ') || 'Every type of event'}
          </Text>
        </Box>
        <Button variant="default" loading={test.isPending} onClick={() => test.mutate()}>
          Send a test
        </Button>
        <Button variant="default" onClick={onEdit}>
          Edit
        </Button>
        <Button variant="default" onClick={() => renew.mutate()}>
          Renew secret
        </Button>
        <Button variant="default" onClick={() => remove.mutate()}>
          Remove
        </Button>
      </Group>
      {webhook.problem && <Failure webhook={webhook} />}
      <Deliveries {...named} />
    </Stack>
  );
}

function Failure({ webhook }: Pick<Props, 'webhook'>) {
  const { project, id, problem, failures, retryTime } = webhook;
  const retry = useCommand(
    (skip: boolean) => webhooks.retryWebhook({ project, webhook: id, skip }),
    'The webhook was not tried again',
  );
  return (
    <Notice icon={IconAlertTriangle} tone="bad">
      {problem} {retryTime && `Later events wait; the next try is on ${dateAndTime(retryTime)}.`}
      {failures > 0 && (
        <Group gap="xs" mt={8} mb={4}>
          <Button onClick={() => retry.mutate(false)}>Retry now</Button>
          <Button variant="default" onClick={() => retry.mutate(true)}>
            Skip this event
          </Button>
        </Group>
      )}
    </Notice>
  );
}
