import { Box, Button, Stack, Text } from '@mantine/core';
import { IconCircleCheck, IconPlugConnectedX } from '@tabler/icons-react';
import { type SetAsideEvent, SetAsideService } from '#browser-contracts/gateway/v1/set_aside';
import { clientOf } from '../api/clients.js';
import { usePages } from '../api/paging.hook.js';
import { useCommand } from '../design/command.hook.js';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { Heading } from '../design/layout.view.js';
import { MoreButton } from '../design/more.view.js';
import { Notice } from '../design/notice.view.js';
import { SteadyList } from '../design/steady-list.view.js';
import { TimeAgo } from '../design/time.view.js';

const setAside = clientOf(SetAsideService);

/** Lists the dead letters of all services, which users know as set-aside events. */
export function SetAsidePage() {
  const query = usePages(
    SetAsideService.method.listSetAsideEvents,
    {},
    { refetchInterval: 15_000 },
  );
  const events = query.data?.pages.flatMap((page) => page.events);
  const silent = query.data?.pages[0]?.unreachable ?? [];
  return (
    <Stack maw={760}>
      <Heading title="Set-aside events">
        An event that a service fails to handle five times waits here, and holds up no other. The
        service keeps trying it.
      </Heading>
      {silent.length > 0 && (
        <Notice icon={IconPlugConnectedX} tone="attention">
          There was no answer from {silent.join(', ')}, so this list may not be whole.
        </Notice>
      )}
      {!events && <LoadingOrError what="The events" error={query.error} />}
      <SteadyList
        aria-label="Events"
        items={events}
        keyOf={({ service, topic, key }) => `${service} ${topic} ${key}`}
        nameOf={({ key }) => key}
      >
        {(event) => <EventRow event={event} />}
      </SteadyList>
      {events?.length === 0 && silent.length === 0 && (
        <EmptyState icon={IconCircleCheck} title="Nothing is set aside">
          No event keeps failing.
        </EmptyState>
      )}
      <MoreButton list={query} />
    </Stack>
  );
}

function EventRow({ event: { service, topic, key, error, failTime } }: { event: SetAsideEvent }) {
  const retry = useCommand(
    () => setAside.retrySetAsideEvent({ service, topic, key }),
    'The event was not handled',
  );
  return (
    <>
      <Box flex="1 1 260px" py={2} style={{ overflowWrap: 'anywhere' }}>
        <Text inherit fw={500}>
          {topic} {key}
        </Text>
        <Text inherit>{error}</Text>
        <Text size="xs" c="dimmed">
          Last failed in the {service} service, <TimeAgo time={failTime} />
        </Text>
      </Box>
      <Button variant="default" loading={retry.isPending} onClick={() => retry.mutate()}>
        Retry
      </Button>
    </>
  );
}
