import { ActionIcon, Button, Group, Menu, Text } from '@mantine/core';
import { IconPlus, IconX } from '@tabler/icons-react';
import { type CardType, has, isSideColumn } from '#workflow';
import { ColumnMark } from '../../cards/card-marks.view.js';
import { Heading } from '../../design/layout.view.js';
import { SteadyList } from '../../design/steady-list.view.js';
import { useProject } from '../../projects/project.hook.js';
import { TypesField } from '../changes/fields.view.js';
import { useLens } from '../changes/lens.hook.js';
import { type Lens, setting } from '../changes/lens.js';
import { Problems } from '../changes/problems.view.js';
import { useWorkflow } from '../workflow.hook.js';

const FIRST_TYPES: CardType[] = ['story', 'task', 'bug'];

/** A lens on the card types that must pass a column. A column with no such types is not a stage. */
const stageLens = (slug: string): Lens<CardType[] | undefined> => ({
  read: ({ reviewChain }) =>
    reviewChain.flatMap(({ column, types }) => (column === slug ? types : [])),
  write(workflow, types = []) {
    const at = workflow.reviewChain.findIndex(({ column }) => column === slug);
    const others = workflow.reviewChain.filter(({ column }) => column !== slug);
    const stage = types.length > 0 ? [{ column: slug, types }] : [];
    return { ...workflow, reviewChain: others.toSpliced(at, 0, ...stage) };
  },
});

export function ReviewChain() {
  const { is } = useProject();
  const { columns, reviewChain } = useWorkflow();
  const { value: chain, set, problems } = useLens(setting('reviewChain'));
  const stages = columns.filter(({ slug }) => reviewChain.some(({ column }) => column === slug));
  const candidates = columns.filter(
    (column) => !stages.includes(column) && !isSideColumn(column) && !has(column, 'done'),
  );
  const add = is('owner') && (
    <Menu>
      <Menu.Target>
        <Button
          variant="default"
          leftSection={<IconPlus size={14} />}
          disabled={candidates.length === 0}
        >
          New stage
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah="50vh" style={{ overflowY: 'auto' }}>
        {candidates.map(({ slug, name }) => (
          <Menu.Item
            key={slug}
            leftSection={<ColumnMark slug={slug} />}
            onClick={() => set([...chain, { column: slug, types: FIRST_TYPES }])}
          >
            {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
  return (
    <>
      <Heading minor title="Review chain" action={add}>
        To be done, a card must have passed each stage that its type needs. Nobody can override it.
      </Heading>
      <Problems problems={problems} />
      <SteadyList items={stages} keyOf={({ slug }) => slug}>
        {({ slug, name }) => (
          <>
            <Group gap={8} w={220} wrap="nowrap">
              <ColumnMark slug={slug} />
              <Text inherit fw={500}>
                {name}
              </Text>
            </Group>
            <TypesField label={`Types that must pass ${name}`} lens={stageLens(slug)} />
            {is('owner') && (
              <ActionIcon
                size={24}
                aria-label={`Remove the stage ${name}`}
                onClick={() => set(chain.filter(({ column }) => column !== slug))}
              >
                <IconX size={14} />
              </ActionIcon>
            )}
          </>
        )}
      </SteadyList>
    </>
  );
}
