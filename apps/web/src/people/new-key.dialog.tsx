import { Select, Switch, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import type { CreateKeyResponse } from '#browser-contracts/gateway/v1/people';
import { useCaller } from '../api/caller.hook.js';
import { useCommand } from '../design/command.hook.js';
import { FormDialog } from '../design/form.dialog.js';
import { useProject } from '../projects/project.hook.js';
import { keys } from './people-clients.js';
import { RoleField } from './role-field.view.js';

const LIFETIMES = [
  ...[7, 30, 90, 365].map((days) => ({ value: `${days}`, label: `After ${days} days` })),
  { value: 'never', label: 'Never' },
];

interface Props {
  onMade: (made: CreateKeyResponse) => void;
  onClose: () => void;
}

export function NewKeyDialog({ onMade, onClose }: Props) {
  const { project } = useProject();
  const { admin } = useCaller();
  const [{ everywhere, days, ...key }, change] = useSetState({
    name: '',
    role: 'member',
    startsWork: false,
    installation: false,
    everywhere: false,
    days: 'never',
  });
  const create = useCommand(async () => {
    const lifetimeSeconds = days === 'never' ? undefined : Number(days) * 86_400;
    onMade(
      await keys.createKey({
        ...key,
        lifetimeSeconds,
        project: everywhere ? undefined : project.key,
      }),
    );
    onClose();
  });
  return (
    <FormDialog
      title="New key"
      size={480}
      command={create}
      button="Create"
      ready={!!key.name.trim()}
      closeOnClickOutside={false}
      onClose={onClose}
    >
      <TextInput
        data-autofocus
        label="Name"
        description="Cards' histories show what the key does under this name."
        value={key.name}
        onChange={(event) => change({ name: event.target.value })}
      />
      <RoleField label="Role" value={key.role} onChange={(role) => change({ role })} />
      <Select
        label="Expires"
        data={LIFETIMES}
        allowDeselect={false}
        value={days}
        onChange={(value) => change({ days: value ?? days })}
      />
      <Switch
        label="May start work"
        description="It may name a new card's column and press Run, which spends money."
        checked={key.startsWork}
        onChange={(event) => change({ startsWork: event.target.checked })}
      />
      {admin && (
        <Switch
          label="Belongs to the installation"
          description="It keeps its rights whatever becomes of yours."
          checked={key.installation}
          onChange={(event) => change({ installation: event.target.checked })}
        />
      )}
      {admin && (
        <Switch
          label="Every project"
          description="It has its role in all projects, later ones too."
          checked={everywhere}
          onChange={(event) => change({ everywhere: event.target.checked })}
        />
      )}
    </FormDialog>
  );
}
