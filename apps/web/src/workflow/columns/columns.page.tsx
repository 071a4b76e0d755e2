import { Button, Stack } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useSearch } from '@tanstack/react-router';
import { useState } from 'react';
import { findColumn } from '#workflow';
import { useProject } from '../../projects/project.hook.js';
import { useWorkflow } from '../workflow.hook.js';
import classes from '../workflow.module.css';
import { ColumnList } from './column-list.view.js';
import { ColumnPanel } from './column-panel.view.js';
import { NewColumnDialog } from './new-column.dialog.js';

export function ColumnsPage() {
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
            New column
          </Button>
        )}
      </Stack>
      <ColumnPanel key={column.slug} column={column} />
      {adding && <NewColumnDialog after={column.slug} onClose={() => setAdding(false)} />}
    </div>
  );
}
