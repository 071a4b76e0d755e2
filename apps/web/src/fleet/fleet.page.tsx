import { useQuery } from '@connectrpc/connect-query';
import { Button, Stack } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconPlus, IconServerOff } from '@tabler/icons-react';
import { useState } from 'react';
import { OverviewService } from '#browser-contracts/dispatcher/v1/overview';
import { FleetService } from '#browser-contracts/fleet/v1/fleet';
import { useCaller } from '../api/caller.hook.js';
import { useAllPages } from '../api/paging.hook.js';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { Page } from '../design/layout.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { polling } from './fleet-client.js';
import { NewRunnerDialog } from './new-runner.dialog.js';
import { Queue } from './queue.view.js';
import { RunnerRow } from './runner.view.js';
import { Tokens } from './tokens.view.js';

export function FleetPage() {
  useDocumentTitle('Fleet · Yardmaster');
  const { admin } = useCaller();
  const [adding, setAdding] = useState(false);
  return (
    <Page
      title="Fleet"
      action={
        admin && (
          <Button leftSection={<IconPlus size={14} />} onClick={() => setAdding(true)}>
            New runner
          </Button>
        )
      }
    >
      <Stack gap="xl">
        <Runners />
        <Queue />
        {admin && <Tokens />}
      </Stack>
      {adding && <NewRunnerDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}

function Runners() {
  const { admin, roles } = useCaller();
  const query = useAllPages(FleetService.method.listRunners, {}, polling);
  const work = useQuery(OverviewService.method.listWork, {}, polling);
  const runners = query.data?.pages.flatMap((page) => page.runners);
  if (!runners) return <LoadingOrError what="The runners" error={query.error} />;
  if (!admin && Object.keys(roles).length === 0) {
    return (
      <EmptyState icon={IconServerOff} title="You are in no project">
        This page shows the runners that serve your projects. Ask an owner to invite you to one.
      </EmptyState>
    );
  }
  if (runners.length === 0) {
    return (
      <EmptyState
        icon={IconServerOff}
        title={admin ? 'No runners yet' : 'No runner serves your projects'}
      >
        A runner is a machine on which agents work. An admin can add one here.
      </EmptyState>
    );
  }
  const busy = new Map(work.data?.runners.map((each) => [each.runner, each]));
  return (
    <>
      <RefusalNotice error={query.error ?? work.error} />
      <SteadyList aria-label="Runners" items={runners} keyOf={byId} nameOf={({ name }) => name}>
        {(runner) => <RunnerRow runner={runner} work={busy.get(runner.id)} />}
      </SteadyList>
    </>
  );
}
