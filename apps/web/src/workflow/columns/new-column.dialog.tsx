import { TextInput } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { useState } from 'react';
import { findColumn, slugOf, type Workflow } from '#workflow';
import { refresh } from '../../api/query-client.js';
import { ColumnField } from '../../cards/card-fields.view.js';
import { useCommand } from '../../design/command.hook.js';
import { useProject } from '../../projects/project.hook.js';
import { ChangeDialog } from '../changes/problems.view.js';
import { changeWorkflow } from '../changes/proposal.js';

/** Leaves room for a number within a slug's 64 characters. */
const LONGEST_STEM = 60;

function freeSlug(workflow: Workflow, name: string) {
  const stem = slugOf(name).slice(0, LONGEST_STEM) || 'column';
  let slug = stem;
  for (let number = 2; findColumn(workflow, slug); number++) slug = `${stem}_${number}`;
  return slug;
}

export function NewColumnDialog(props: { after: string; onClose: () => void }) {
  const { project, workflow } = useProject();
  const navigate = useNavigate({ from: '/projects/$project/settings/workflow/' });
  const [name, setName] = useState('');
  const [after, setAfter] = useState(props.after);
  const add = useCommand(async () => {
    let slug = '';
    const applied = await changeWorkflow(project.key, (present) => {
      slug = freeSlug(present, name);
      const at = present.columns.findIndex((column) => column.slug === after) + 1;
      const column = { name, slug, flags: [], tags: [], moves: [] };
      return { ...present, columns: present.columns.toSpliced(at, 0, column) };
    });
    if (!applied) return;
    await refresh();
    await navigate({ search: { column: slug } });
    props.onClose();
  });
  return (
    <ChangeDialog
      title="New column"
      button="Create"
      ready={name.trim() !== ''}
      command={add}
      onClose={props.onClose}
    >
      <TextInput
        data-autofocus
        label="Name"
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <ColumnField label="After" columns={workflow.columns} value={after} onChange={setAfter} />
    </ChangeDialog>
  );
}
