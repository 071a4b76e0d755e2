import { Group, Stack, Switch, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconChecks } from '@tabler/icons-react';
import { useState } from 'react';
import { type ListNeedsResponse, NeedService } from '#browser-contracts/board/v1/need';
import { usePages } from '../api/paging.hook.js';
import design from '../design/design.module.css';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { MoreButton } from '../design/more.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { SteadyList } from '../design/steady-list.view.js';
import { NeedRow } from './need-row.view.js';
import classes from './needs.module.css';
import { CAN_NOTIFY, useNotifications } from './notifications.js';
import { NEEDS_POLL } from './watch.hook.js';

/** A card's next question, or its next commit, is a new row, since nobody has read it yet. */
const idOf = ({ need, card }: ListNeedsResponse['needs'][number]) =>
  [card?.key, need?.question?.id ?? `${need?.reason} ${card?.pullRequest?.judgedCommit}`].join(' ');

export function NeedsPage() {
  const query = usePages(
    NeedService.method.listNeeds,
    { pageSize: 25 },
    { refetchInterval: NEEDS_POLL },
  );
  useDocumentTitle('Needs me · Yardmaster');
  if (!query.data) return <LoadingOrError what="What needs you" error={query.error} />;
  const needs = query.data.pages.flatMap((page) => page.needs);
  const more = (query.data.pages[0]?.totalSize ?? 0) - needs.length;

  return (
    <Stack className={classes.page}>
      <Group justify="space-between" align="start">
        <div>
          <Title order={1}>Needs me</Title>
          <Text size="sm" c="dimmed">
            What you can clear in all your projects, the longest wait first.
          </Text>
        </div>
        {CAN_NOTIFY && <NotificationSwitch />}
      </Group>
      <RefusalNotice error={query.error} />
      {needs.length === 0 ? (
        <EmptyState icon={IconChecks} title="Nothing needs you">
          Questions, approvals, reviews, suggestions and parked cards come here, and the tab counts
          them. Run a card, and get on with something else.
        </EmptyState>
      ) : (
        <SteadyList className={design.panel} items={needs} keyOf={idOf}>
          {({ need, card, since }) =>
            need && card && <NeedRow need={need} card={card} since={since} />
          }
        </SteadyList>
      )}
      <MoreButton list={query}>Show more ({more} left)</MoreButton>
    </Stack>
  );
}

function NotificationSwitch() {
  const notifications = useNotifications();
  const [refused, setRefused] = useState(false);
  return (
    <Switch
      label="Notify me in this browser"
      checked={notifications.on}
      error={refused && "The browser blocks them; allow notifications in this site's settings."}
      onChange={(event) =>
        void notifications.turn(event.target.checked).then((allowed) => setRefused(!allowed))
      }
    />
  );
}
