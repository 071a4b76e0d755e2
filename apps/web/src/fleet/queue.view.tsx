import { useInfiniteQuery } from '@connectrpc/connect-query';
import { Box, Stack } from '@mantine/core';
import { OverviewService } from '#browser-contracts/dispatcher/v1/overview';
import { paging } from '../api/paging.hook.js';
import { MoreButton } from '../design/more.button.js';
import { RefusalNotice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { Heading } from '../settings/heading.view.js';
import rows from '../design/rows.module.css';
import { polling } from './fleet.client.js';
import { JobLink } from './job.link.js';

export function Queue() {
  const query = useInfiniteQuery(
    OverviewService.method.listQueue,
    { pageToken: '' },
    { ...paging, ...polling },
  );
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
