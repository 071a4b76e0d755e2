import { Button, Stack } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { Heading, RowText } from '../design/layout.view.js';
import { SteadyList } from '../design/steady-list.view.js';
import { useProject } from '../projects/project.hook.js';
import type { Entry, EntryKind } from './entry-kinds.js';
import { EntryDialog, EntryText } from './entry.dialog.js';
import classes from './environment.module.css';
import { changeEntry, environmentOf } from './environment.js';

const keyOf = ({ key }: Entry) => key;

interface Props {
  kind: EntryKind;
  warningOf?: (entry: Entry) => string | undefined;
}

export function EntryList({ kind, warningOf }: Props) {
  const { project, is } = useProject();
  const { title, noun, description } = kind;
  const entries = kind.entriesOf(environmentOf(project));
  const [dialog, setDialog] = useState<{ editing?: Entry }>();
  const remove = useCommand(async (seen: Entry) => {
    const { key } = seen;
    const answer = await choose({
      title: `Remove ${key}?`,
      message: 'Jobs that have started keep it.',
      answers: { remove: 'Remove' },
    });
    const change = { kind, key, seen, environmentEdit: kind.removing(key) };
    if (!answer || (await changeEntry(project.key, change))) return;
    const message = `Somebody has changed or removed this ${noun} meanwhile, so nothing was done.`;
    await choose({ title: `${key} has changed`, message, answers: { look: 'Look at it' } });
  }, `The ${noun} was not removed`);
  const add = is('owner') && (
    <Button variant="default" leftSection={<IconPlus size={14} />} onClick={() => setDialog({})}>
      New {noun}
    </Button>
  );
  return (
    <Stack component="section" aria-label={title} gap="xs">
      <Heading title={title} minor action={add}>
        {description} {entries.length === 0 && 'There are none yet.'}
      </Heading>
      <SteadyList items={entries} keyOf={keyOf} nameOf={keyOf}>
        {(entry) => (
          <>
            <RowText name={entry.key} truncate miw={0}>
              <EntryText entry={entry} />
              <span className={classes.warning}>{warningOf?.(entry)}</span>
            </RowText>
            {is('owner') && (
              <>
                <Button variant="default" onClick={() => setDialog({ editing: entry })}>
                  Edit
                </Button>
                <Button variant="default" onClick={() => remove.mutate(entry)}>
                  Remove
                </Button>
              </>
            )}
          </>
        )}
      </SteadyList>
      {dialog && <EntryDialog {...dialog} kind={kind} onClose={() => setDialog(undefined)} />}
    </Stack>
  );
}
