import { Group, Stack, Text } from '@mantine/core';
import { IconColumns3 } from '@tabler/icons-react';
import { useParams } from '@tanstack/react-router';
import { CARD_TYPES } from '#workflow';
import { EmptyState } from '../design/empty-state.view.js';
import rows from '../design/rows.module.css';
import { TypesField } from '../workflow/changes/fields.view.js';
import { emptyMeansAll, fieldOf } from '../workflow/changes/lens.js';
import { nameOf, playbookLens } from '../workflow/playbooks/playbook-lenses.js';
import { NewPlaybookButton, PlaybookRow, Route } from '../workflow/playbooks/playbook-list.view.js';
import { useWorkflow } from '../workflow/workflow.hook.js';

const typesLens = (name: string) =>
  emptyMeansAll(
    fieldOf(playbookLens(name), 'types'),
    () => CARD_TYPES,
    'A playbook needs a card type; tick another first, or remove the playbook.',
  );

export function AgentColumnsPage() {
  const { agent } = useParams({ from: '/shell/projects/$project/settings/agents/$agent' });
  const workflow = useWorkflow();
  const playbooks = workflow.columns.flatMap(({ slug }) =>
    workflow.playbooks.filter((playbook) => playbook.agent === agent && playbook.from === slug),
  );
  const add = <NewPlaybookButton agent={agent} />;
  if (playbooks.length === 0) {
    return (
      <EmptyState icon={IconColumns3} title="No column starts this agent" action={add}>
        A playbook subscribes it to a column, for the card types that you choose.
      </EmptyState>
    );
  }
  return (
    <Stack>
      <Group justify="space-between" gap="xs">
        <Text size="sm" c="dimmed" flex="1 1 260px">
          The columns from which it starts, and for which cards. Open one for its prompt and
          options.
        </Text>
        {add}
      </Group>
      <ul className={rows.rows}>
        {playbooks.map((playbook) => {
          const name = nameOf(workflow, playbook);
          const route = (
            <Text span inherit display="block" w={310}>
              <Route playbook={playbook} />
            </Text>
          );
          return (
            <PlaybookRow key={name} playbook={playbook} title={route}>
              <TypesField label="Card types" lens={typesLens(name)} />
            </PlaybookRow>
          );
        })}
      </ul>
    </Stack>
  );
}
