import { Anchor, Box, Stack } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { OverviewService } from '#browser-contracts/dispatcher/v1/overview';
import { usePages } from '../api/paging.hook.js';
import { Heading } from '../design/layout.view.js';
import { MoreButton } from '../design/more.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import rows from '../design/rows.module.css';
import { Sentence } from '../design/sentence.view.js';
import { polling } from './fleet-client.js';

export function Queue() {
  const query = usePages(OverviewService.method.listQueue, {}, polling);
  const jobs = query.data?.pages.flatMap((page) => page.jobs);
  return (
    <Stack gap="sm">
      <Heading title="Queue">
        {jobs?.length === 0
          ? 'No job is waiting.'
          : 'The jobs of your projects that have not started, and why.'}
      </Heading>
      <RefusalNotice error={query.error} />
      <ul className={rows.rows} aria-label="Queue">
        {jobs?.map((job) => (
          <li key={job.id}>
            <Box miw={110}>
              <JobLink {...job} />
            </Box>
            <Box flex="1 1 260px">
              <Sentence text={job.message} />
            </Box>
          </li>
        ))}
      </ul>
      <MoreButton list={query} />
    </Stack>
  );
}

export function JobLink({ project, card, kind }: { project: string; card: string; kind: string }) {
  // A trial's job has no card, only a placeholder key.
  const trial = card === `${project}-TRIAL`;
  const to = trial ? '/projects/$project/try' : '/projects/$project/cards/$card';
  return (
    <Anchor
      inherit
      fw={500}
      renderRoot={(props) => <Link to={to} params={{ project, card }} {...props} />}
    >
      {trial ? `${project} trial` : `${card}${kind === 'round' ? '' : ` ${kind}`}`}
    </Anchor>
  );
}
