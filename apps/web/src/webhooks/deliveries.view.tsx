import { useQuery } from '@connectrpc/connect-query';
import { Button, Text } from '@mantine/core';
import { IconCheck, IconX } from '@tabler/icons-react';
import { useState } from 'react';
import { WebhookService } from '#browser-contracts/gateway/v1/webhook';
import { LoadingOrError } from '../design/empty-state.view.js';
import { Mark } from '../design/mark.view.js';
import rows from '../design/rows.module.css';
import { TimeAgo } from '../design/time.view.js';
import { polling } from './webhook-client.js';

const AT_FIRST = 5;

export function Deliveries(named: { project: string; webhook: string }) {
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
