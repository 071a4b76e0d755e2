import { Button, Divider, Stack } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import {
  allowsMove,
  type Column,
  COLUMN_ROLES,
  dispatches,
  type Flag,
  playbooksIn,
  runsRounds,
  withRole,
} from '#workflow';
import design from '../../design/design.module.css';
import { Heading } from '../../design/layout.view.js';
import { capitalised } from '../../design/words.js';
import { useProject } from '../../projects/project.hook.js';
import {
  SelectField,
  SwitchField,
  TagsField,
  TextField,
  TickField,
} from '../changes/fields.view.js';
import { entryOf, fieldOf } from '../changes/lens.js';
import { NewPlaybookButton, PlaybookList } from '../playbooks/playbook-list.view.js';
import { useWorkflow } from '../workflow.hook.js';
import classes from '../workflow.module.css';
import { columnLens, movesLens, roleLens } from './column-lenses.js';
import { FLAG_WORDS, ROLE_WORDS } from './column-words.js';
import { RemoveColumnDialog } from './remove-column.dialog.js';

export function ColumnPanel({ column }: { column: Column }) {
  const { is } = useProject();
  const workflow = useWorkflow();
  const [removing, setRemoving] = useState(false);
  const { slug, name, role } = column;
  const lens = columnLens(slug);
  const runs = runsRounds(workflow, column);
  const roles = COLUMN_ROLES.map((value) => {
    const owner = value === role ? undefined : withRole(workflow, value);
    return { value, label: capitalised(value) + (owner ? ` (taken from ${owner.name})` : '') };
  });
  const remove = is('owner') && role !== 'intake' && (
    <Button
      variant="default"
      leftSection={<IconTrash size={14} />}
      onClick={() => setRemoving(true)}
    >
      Remove column
    </Button>
  );
  return (
    <Stack component="section" aria-label={name} className={design.panel} p="lg">
      <Heading minor title={name} action={remove}>
        Files and the command line call it <code className={design.code}>{slug}</code>, whatever its
        name.
      </Heading>
      <div className={classes.pairs}>
        <TextField
          label="Name"
          description="As the board shows it."
          minimumRole="member"
          draft={`column.${slug}`}
          lens={fieldOf(lens, 'name')}
        />
        <SelectField
          label="Role"
          description={role ? ROLE_WORDS[role] : 'Each role is on one column at most.'}
          placeholder="None"
          data={roles}
          lens={roleLens(slug)}
        />
      </div>
      {(runs || column.tags.length > 0) && (
        <TagsField
          label="Runner tags"
          description={
            runs
              ? 'Rounds here, fix rounds too, need a runner with all of them.'
              : 'No round runs here, so these do nothing.'
          }
          placeholder={is('owner') && runs ? 'Type a tag, then Enter' : undefined}
          lens={fieldOf(lens, 'tags')}
        />
      )}
      <Divider />
      <Heading minor title="Flags" />
      <div className={classes.pairs}>
        {(Object.keys(FLAG_WORDS) as Flag[]).map((flag) => (
          <SwitchField
            key={flag}
            {...FLAG_WORDS[flag]}
            lens={entryOf(fieldOf(lens, 'flags'), flag)}
          />
        ))}
      </div>
      <Divider />
      <Moves column={column} />
      <Divider />
      <Playbooks column={column} />
      {removing && <RemoveColumnDialog column={column} onClose={() => setRemoving(false)} />}
    </Stack>
  );
}

function Moves({ column }: { column: Column }) {
  const others = useWorkflow().columns.filter(({ slug }) => slug !== column.slug);
  // The blocked column is no source, because a card can leave it only for the column that it came
  // from.
  const sources = others.filter((other) => other.role !== 'blocked' && allowsMove(other, column));
  return (
    <>
      <Heading minor title="Allowed moves">
        Where a card may go from here.
        {sources.length === 0 && ' No move leads here yet: allow one on another column.'}
      </Heading>
      <div className={classes.ticks} role="group" aria-label="Allowed moves">
        {others.map(({ slug, name }) => (
          <TickField key={slug} label={name} lens={entryOf(movesLens(column.slug), slug)} />
        ))}
      </div>
    </>
  );
}

function Playbooks({ column }: { column: Column }) {
  const workflow = useWorkflow();
  const { slug } = column;
  const listed = workflow.playbooks.filter(({ from, working }) => [from, working].includes(slug));
  const add = dispatches(column) && <NewPlaybookButton from={slug} />;
  return (
    <>
      <Heading minor title="Playbooks" action={add}>
        {playbooksIn(workflow, column).length > 0
          ? 'The agents that start from this column or work in it.'
          : 'No agent starts here.'}
      </Heading>
      <PlaybookList playbooks={listed} brief />
    </>
  );
}
