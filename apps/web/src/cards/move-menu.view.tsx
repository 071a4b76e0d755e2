import { Button, Menu } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import type { Card } from '#browser-contracts/board/v1/card';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { useCommand } from '../design/command.hook.js';
import { useProject } from '../projects/project.hook.js';
import { moveCard } from './card-commands.js';
import { ColumnMark } from './card-marks.view.js';

/** Moves a card from a page that has no columns to drag it to. */
export function MoveMenu({ card }: { card: Card }) {
  const { workflow, columnOf } = useProject();
  const move = useCommand((to: Column) => moveCard(card, to), `${card.key} was not moved`);
  const allowed = columnOf(card.parking?.origin ?? card.column)?.moves ?? [];
  const targets = workflow.columns.filter(
    ({ slug }) => slug !== card.column && (allowed.length === 0 || allowed.includes(slug)),
  );
  return (
    <Menu>
      <Menu.Target>
        <Button
          variant="default"
          aria-label={`Move ${card.key}`}
          rightSection={<IconChevronDown size={14} />}
          loading={move.isPending}
        >
          Move
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah="60vh" style={{ overflowY: 'auto' }}>
        {targets.map((to) => (
          <Menu.Item
            key={to.slug}
            leftSection={<ColumnMark slug={to.slug} />}
            onClick={() => move.mutate(to)}
          >
            {to.name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
