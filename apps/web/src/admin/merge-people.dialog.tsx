import { Select, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { useState } from 'react';
import type { Person } from '#browser-contracts/gateway/v1/people';
import { useCommand } from '../design/command.hook.js';
import { FormDialog } from '../design/form.dialog.js';
import { Notice } from '../design/notice.view.js';
import { people } from '../people/people-clients.js';

interface Props {
  person: Person;
  everyone: Person[];
  onClose: () => void;
}

export function MergeDialog({ person, everyone, onClose }: Props) {
  const [into, setInto] = useState('');
  const kept = everyone.find(({ id }) => id === into);
  const merge = useCommand(async () => {
    await people.mergePeople({ person: person.id, into });
    onClose();
  });
  const others = everyone.filter(({ id }) => id !== person.id);
  return (
    <FormDialog
      title={`Merge ${person.name} into somebody else`}
      size={520}
      command={merge}
      button="Merge"
      ready={!!kept}
      onClose={onClose}
    >
      <Text size="sm" c="dimmed">
        For one human who is here twice. The one who stays keeps their name, and gets the roles,
        cards, drafts, keys and ways to sign in of both.
      </Text>
      <Select
        label="Who stays"
        searchable
        nothingFoundMessage="Nobody else is called that."
        data={others.map(({ id, name }) => ({ value: id, label: name }))}
        value={into}
        onChange={(value) => setInto(value ?? '')}
      />
      {kept && (
        <Notice icon={IconAlertTriangle} tone="attention">
          {consequencesOf(person, kept).join(' ')}
        </Notice>
      )}
    </FormDialog>
  );
}

function consequencesOf(gone: Person, kept: Person) {
  return [
    kept.deactivated
      ? `${kept.name} is deactivated, so ${gone.name} is shut out too, and their keys are revoked.`
      : `Whoever signs in as ${gone.name} then acts as ${kept.name}${kept.admin || gone.admin ? ', an admin' : ''}.`,
    gone.singleSignOn &&
      kept.singleSignOn &&
      'Of their two accounts at the provider, the one that was used last stays.',
    'This cannot be undone.',
  ].filter(Boolean);
}
