import { Button, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { IconUsers } from '@tabler/icons-react';
import { useState } from 'react';
import { useCommand } from '../design/command.hook.js';
import { FormDialog } from '../design/form.dialog.js';
import { CommandInput } from '../design/form.view.js';
import { Notice } from '../design/notice.view.js';
import { same } from '../forms/edits.js';
import { useProject } from '../projects/project.hook.js';
import type { Entry, EntryKind } from './entry-kinds.js';
import classes from './environment.module.css';
import { changeEntry, findEntry } from './environment.js';

interface Props {
  kind: EntryKind;
  /** It is unset for a new entry. */
  editing?: Entry;
  onClose: () => void;
}

export function EntryDialog({ kind, editing, onClose }: Props) {
  const { project } = useProject();
  const { noun, fields } = kind;
  const [typed, change] = useSetState(editing ?? { key: '', text: '', ready: '' });
  const [accepted, accept] = useState(editing);
  const key = kind.normalKey(typed.key);
  const seen = accepted?.key === key ? accepted : undefined;
  const save = useCommand(async () => {
    const environmentEdit = kind.saving({ ...typed, key }, seen);
    if (await changeEntry(project.key, { kind, key, seen, environmentEdit })) onClose();
  });

  const present = findEntry(project, kind, key);
  const collides = !save.isPending && !same(present, seen);
  const goOn = (
    <Button variant="default" onClick={() => accept(present)}>
      {present ? 'Replace that one' : 'Add it again'}
    </Button>
  );
  const field = (name: keyof Entry) => ({
    label: fields[name]?.label,
    description: fields[name]?.description,
    value: typed[name],
    onChange: ({ target }: { target: { value: string } }) => change({ [name]: target.value }),
  });
  return (
    <FormDialog
      title={editing ? `Edit ${editing.key}` : `New ${noun}`}
      size={560}
      closeOnClickOutside={false}
      command={save}
      button="Save"
      ready={!!key && !collides && (!fields.text.required || !!typed.text.trim())}
      onClose={onClose}
    >
      {!editing && (
        <TextInput
          data-autofocus
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          {...field('key')}
        />
      )}
      <CommandInput data-autofocus={editing ? true : undefined} minRows={2} {...field('text')} />
      {fields.ready && <CommandInput {...field('ready')} />}
      {collides && (
        <Notice icon={IconUsers} tone="attention" remedy={goOn}>
          {!present && `Somebody has removed this ${noun} meanwhile.`}
          {present &&
            (seen ? 'Somebody has changed it meanwhile, to:' : `${key} exists already, as:`)}
          {present && <EntryText entry={present} />}
        </Notice>
      )}
    </FormDialog>
  );
}

export function EntryText({ entry: { text, ready } }: { entry: Entry }) {
  return (
    <span className={classes.text}>
      <code>{text || '(empty)'}</code>
      {ready && (
        <span>
          Ready when this passes: <code>{ready}</code>
        </span>
      )}
    </span>
  );
}
