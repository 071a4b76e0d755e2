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

/** These jobs have no card, only a placeholder in place of its number. */
const CARDLESS: Record<string, { name: string; to: string }> = {
  TRIAL: { name: 'trial', to: '/projects/$project/try' },
  INSTALL: { name: 'install', to: '/projects/$project' },
  BASE: { name: 'base check', to: '/projects/$project' },
};

export function JobLink({ project, card, kind }: { project: string; card: string; kind: string }) {
  const cardless = CARDLESS[card.slice(project.length + 1)];
  const to = cardless?.to ?? '/projects/$project/cards/$card';
  return (
    <Anchor
      inherit
      fw={500}
      renderRoot={(props) => <Link to={to} params={{ project, card }} {...props} />}
    >
      {cardless ? `${project} ${cardless.name}` : `${card}${kind === 'round' ? '' : ` ${kind}`}`}
    </Anchor>
  );
}
