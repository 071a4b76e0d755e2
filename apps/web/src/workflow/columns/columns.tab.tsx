import { Button, Stack } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useSearch } from '@tanstack/react-router';
import { useState } from 'react';
import { findColumn } from '#workflow';
import { useProject } from '../../projects/project.context.js';
import { useWorkflow } from '../workflow.hook.js';
import classes from '../workflow.module.css';
import { AddColumnDialog } from './add-column.dialog.js';
import { ColumnList } from './column.list.js';
import { ColumnPanel } from './column.panel.js';

export function ColumnsTab() {
  const { is } = useProject();
  const workflow = useWorkflow();
  const search = useSearch({ from: '/shell/projects/$project/settings/workflow/' });
  const column = findColumn(workflow, search.column) ?? workflow.columns[0];
  const [adding, setAdding] = useState(false);
  if (!column) return null;
  return (
    <div className={classes.columns}>
      <Stack gap="xs" className={classes.list}>
        <ColumnList chosen={column.slug} />
        {is('member') && (
          <Button
            variant="default"
            leftSection={<IconPlus size={14} />}
            onClick={() => setAdding(true)}
          >
            Add column
          </Button>
        )}
      </Stack>
      <ColumnPanel key={column.slug} column={column} />
      {adding && <AddColumnDialog after={column.slug} onClose={() => setAdding(false)} />}
    </div>
  );
}
