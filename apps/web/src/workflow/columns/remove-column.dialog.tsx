import { Text } from '@mantine/core';
import { useState } from 'react';
import { type Column, removeColumn, type Workflow } from '#workflow';
import { ColumnField } from '../../cards/card-fields.view.js';
import { useCommand } from '../../design/command.hook.js';
import { countOf } from '../../design/words.js';
import { useProject } from '../../projects/project.hook.js';
import { ChangeDialog } from '../changes/problems.view.js';
import { changeWorkflow } from '../changes/proposal.js';
import { useWorkflow } from '../workflow.hook.js';
import { removalDefaults } from './successor.js';

function* lossesOf({ playbooks, reviewChain, autoMergeColumn }: Workflow, slug: string) {
  const starting = playbooks.filter(({ from }) => from === slug).length;
  if (starting > 0) yield `This also removes ${countOf(starting, 'playbook')} starting from it.`;
  if (reviewChain.some(({ column }) => column === slug)) yield 'The review chain loses a stage.';
  if (autoMergeColumn === slug) yield 'The workflow is left with no auto-merge column.';
}

export function RemoveColumnDialog({ column, onClose }: { column: Column; onClose: () => void }) {
  const { project, workflow: message } = useProject();
  const workflow = useWorkflow();
  const { slug, name } = column;
  const defaults = removalDefaults(workflow, column);
  const [successor, setSuccessor] = useState(defaults.successor);
  const [home, setHome] = useState(defaults.home);
  const others = message.columns.filter((other) => other.slug !== slug);
  // The dialog needs no closing. It is unmounted with the removed column's panel.
  const remove = useCommand(() =>
    changeWorkflow(project.key, (present) => removeColumn(present, slug, successor), {
      [slug]: home,
    }),
  );
  return (
    <ChangeDialog
      title={`Remove ${name}`}
      button="Remove"
      ready={successor !== '' && home !== ''}
      command={remove}
      onClose={onClose}
    >
      <ColumnField label="Its cards go to" columns={others} value={home} onChange={setHome} />
      <ColumnField
        label="Playbooks and moves that led into it now lead to"
        columns={others}
        value={successor}
        onChange={setSuccessor}
      />
      {[...lossesOf(workflow, slug)].map((loss) => (
        <Text key={loss} size="sm" c="dimmed">
          {loss}
        </Text>
      ))}
    </ChangeDialog>
  );
}
