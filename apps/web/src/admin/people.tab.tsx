import { useInfiniteQuery } from '@connectrpc/connect-query';
import { Stack, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import { PersonService } from '#browser-contracts/gateway/v1/people';
import { LARGEST_PAGE, paging, useEveryPage } from '../api/paging.hook.js';
import { Unread } from '../design/empty.view.js';
import { Heading } from '../settings/heading.view.js';
import rows from '../settings/rows.module.css';
import { PersonRow } from './person.row.js';

export function PeopleTab() {
  const query = useInfiniteQuery(
    PersonService.method.listPeople,
    { pageSize: LARGEST_PAGE, pageToken: '' },
    paging,
  );
  useEveryPage(query);
  const [sought, setSought] = useState('');
  const people = query.data?.pages
    .flatMap((page) => page.people)
    .filter(({ name }) => name.toLowerCase().includes(sought.trim().toLowerCase()));
  const search = (
    <TextInput
      aria-label="Find a person"
      placeholder="Find a person"
      size="xs"
      leftSection={<IconSearch size={14} />}
      value={sought}
      onChange={(event) => setSought(event.target.value)}
    />
  );
  return (
    <Stack maw={760}>
      <Heading title="People" action={search}>
        Everyone in this installation. Their roles are under Members in each project.
      </Heading>
      {!people && <Unread what="The people" error={query.error} />}
      <ul className={rows.rows} aria-label="People">
        {people?.map((person) => (
          <PersonRow key={person.id} person={person} />
        ))}
      </ul>
    </Stack>
  );
}
