import { useQuery } from '@connectrpc/connect-query';
import { Box, Button, Group, Stack, Text } from '@mantine/core';
import { IconAlertTriangle, IconCheck, IconPlayerPause, IconX } from '@tabler/icons-react';
import { useState } from 'react';
import {
  type Webhook,
  WebhookService,
  type WebhookWithSecret,
} from '#browser-contracts/gateway/v1/webhook';
import { useCaller } from '../api/caller.hook.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import design from '../design/design.module.css';
import { LoadingOrError } from '../design/empty-state.view.js';
import { Mark } from '../design/mark.view.js';
import { Notice } from '../design/notice.view.js';
import rows from '../design/rows.module.css';
import { TimeAgo } from '../design/time.view.js';
import { dateAndTime } from '../design/words.js';
import { polling, webhooks } from './webhook-client.js';

interface Props {
  webhook: Webhook;
  onEdit: () => void;
  onRenewed: (renewed: WebhookWithSecret) => void;
}

export function WebhookView({ webhook, onEdit, onRenewed }: Props) {
  const { project, id, url, types } = webhook;
  const named = { project, webhook: id };
  const { host } = new URL(url);
  const test = useCommand(() => webhooks.testWebhook(named), 'The test event was not sent');
  const renew = useCommand(async () => {
    const answer = await choose({
      title: `Renew the secret for ${host}?`,
      message: 'The receiver has a day to take up the new one. Until then both sign.',
      answers: { renew: 'Renew' },
    });
    if (answer) onRenewed(await webhooks.renewSigningSecret(named));
  }, 'The secret was not renewed');
  const remove = useCommand(async () => {
    const answer = await choose({
      title: `Remove the webhook to ${host}?`,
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
            {types.join(' · ') || 'Every type of event'} · Set up by <bdi>{webhook.creator}</bdi>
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
      {webhook.paused ? (
        <Pause webhook={webhook} />
      ) : (
        webhook.problem && <Failure webhook={webhook} />
      )}
      <Deliveries {...named} />
    </Stack>
  );
}

function Pause({ webhook: { project, id, url, version, paused } }: Pick<Props, 'webhook'>) {
  const { admin } = useCaller();
  const takeOver = useCommand(async () => {
    const answer = await choose({
      title: `Go on posting to ${new URL(url).host}?`,
      message:
        'It gets the events that have waited. Make sure first that this address is still your team’s.',
      answers: { yes: 'Take over' },
    });
    if (!answer) return;
    await webhooks.updateWebhook({
      project,
      webhook: id,
      url,
      version,
      updateMask: { paths: ['url'] },
    });
  }, 'The webhook was not taken over');
  const remedy = admin && <Button onClick={() => takeOver.mutate()}>Take over</Button>;
  return (
    <Notice icon={IconPlayerPause} tone="attention" remedy={remedy}>
      {paused}
    </Notice>
  );
}

function Failure({ webhook }: Pick<Props, 'webhook'>) {
  const { project, id, problem, failingEvent: event, retryTime } = webhook;
  const named = { project, webhook: id };
  const { data } = useQuery(WebhookService.method.listWebhookDeliveries, named);
  const tried = data?.deliveries.find(({ messageId }) => messageId === `${id}_${event}`);
  const what = tried ? `${tried.type} ${tried.card}` : 'this event';
  const retry = useCommand(() => webhooks.retryWebhook(named), 'The webhook was not tried again');
  // The event that was shown at the click is passed in, because another may be failing by the time
  // the person confirms.
  const skip = useCommand(async (seen: { event: string; what: string }) => {
    const answer = await choose({
      title: `Skip ${seen.what}?`,
      message: 'The receiver will never get it. The later events go on.',
      answers: { skip: 'Skip' },
    });
    if (answer) await webhooks.retryWebhook({ ...named, skip: true, event: seen.event });
  }, 'Nothing was skipped');
  return (
    <Notice icon={IconAlertTriangle} tone="bad">
      {tried && <b>{what}: </b>}
      {problem} {retryTime && `Later events wait; the next try is on ${dateAndTime(retryTime)}.`}
      {event && (
        <Group gap="xs" mt={8} mb={4}>
          <Button onClick={() => retry.mutate()}>Retry now</Button>
          <Button variant="default" onClick={() => skip.mutate({ event, what })}>
            Skip this event
          </Button>
        </Group>
      )}
    </Notice>
  );
}

const AT_FIRST = 5;

function Deliveries(named: { project: string; webhook: string }) {
  const { data, error } = useQuery(WebhookService.method.listWebhookDeliveries, named, polling);
  const [all, setAll] = useState(false);
  if (!data) return <LoadingOrError what="The deliveries" error={error} />;
  const shown = all ? data.deliveries : data.deliveries.slice(0, AT_FIRST);
  return (
    <>
      <ul className={rows.rows} aria-label="Deliveries">
        {shown.map(({ messageId, time, type, card, status, problem, response, durationMs }) => (
          <li key={`${messageId} ${time?.seconds} ${time?.nanos}`}>
            <Mark icon={problem ? IconX : IconCheck} tone={problem ? 'bad' : 'good'}>
              {status || 'No answer'}
            </Mark>
            <Text inherit>
              {type} {card}
            </Text>
            <Text inherit c="dimmed" flex={1} miw={0} truncate title={response}>
              {problem && (response || problem)}
            </Text>
            <Text size="xs" c="dimmed">
              {durationMs} ms, <TimeAgo time={time} />
            </Text>
          </li>
        ))}
      </ul>
      {shown.length < data.deliveries.length && (
        <Button variant="subtle" onClick={() => setAll(true)}>
          Show the last {data.deliveries.length} deliveries
        </Button>
      )}
    </>
  );
}
