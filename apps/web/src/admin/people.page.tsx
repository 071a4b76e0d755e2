import { Stack, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import { type Person, PersonService } from '#browser-contracts/gateway/v1/people';
import { useAllPages } from '../api/paging.hook.js';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { LoadingOrError } from '../design/empty-state.view.js';
import { Heading } from '../design/layout.view.js';
import { byId, SteadyList } from '../design/steady-list.view.js';
import { MergeDialog } from './merge-people.dialog.js';
import { PersonRow } from './person-row.view.js';

export function PeoplePage() {
  const query = useAllPages(
    PersonService.method.listPeople,
    {},
    { refetchInterval: FALLBACK_POLL_MS },
  );
  const [sought, setSought] = useState('');
  const [merging, setMerging] = useState<Person>();
  const everyone = query.data?.pages.flatMap((page) => page.people);
  const people = everyone?.filter(({ name }) =>
    name.toLowerCase().includes(sought.trim().toLowerCase()),
  );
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
      {!people && <LoadingOrError what="The people" error={query.error} />}
      <SteadyList aria-label="People" items={people} keyOf={byId} nameOf={({ name }) => name}>
        {(person) => <PersonRow person={person} onMerge={() => setMerging(person)} />}
      </SteadyList>
      {merging && everyone && (
        <MergeDialog person={merging} everyone={everyone} onClose={() => setMerging(undefined)} />
      )}
    </Stack>
  );
}
