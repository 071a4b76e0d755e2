import { Group, Stack, Text } from '@mantine/core';
import { type CSSProperties, useMemo, useState } from 'react';
import { useWorkflow } from '../workflow.hook.js';
import { ARROW_KINDS, arrowsOf, withLanes } from './arrows.js';
import classes from './graph.module.css';
import { ARROW_WORDS, Node } from './node.view.js';

/** Columns and arrows are items of one grid, so the browser lays them out and nothing is measured. */
export function GraphPage() {
  const workflow = useWorkflow();
  const arrows = useMemo(() => withLanes(arrowsOf(workflow)), [workflow]);
  const [pointed, setPointed] = useState<number>();
  return (
    <Stack gap="sm">
      <Group gap="4px 16px" fz="xs">
        {ARROW_KINDS.map((kind) => (
          <span key={kind} className={classes.key} data-kind={kind}>
            {ARROW_WORDS[kind]}
          </span>
        ))}
        <Text span inherit c="dimmed">
          Point at a column to see only its ways out. Choose a column or a playbook to open it.
        </Text>
      </Group>
      <div className={classes.graph} role="list" aria-label="Workflow graph">
        {workflow.columns.map((column, at) => (
          <div
            key={column.slug}
            role="listitem"
            aria-label={column.name}
            className={classes.place}
            style={{ gridRow: at + 1 }}
            onPointerEnter={() => setPointed(at)}
            onPointerLeave={() => setPointed(undefined)}
            onFocus={() => setPointed(at)}
            onBlur={() => setPointed(undefined)}
          >
            <Node
              column={column}
              leaving={arrows.filter(({ from }) => from === at)}
              common={arrows.some(({ to, common }) => common && to === at)}
            />
          </div>
        ))}
        {arrows.map(({ kind, from, to, lane, common }) => (
          <div
            key={`${kind} ${from} ${to}`}
            aria-hidden
            className={classes.arrow}
            data-kind={kind}
            data-way={lane === 0 ? 'down' : from < to ? 'forward' : 'back'}
            data-hidden={(common && pointed !== from) || undefined}
            data-faded={(pointed !== undefined && pointed !== from) || undefined}
            style={
              {
                gridRow: `${Math.min(from, to) + 1} / ${Math.max(from, to) + 1}`,
                '--lane': lane,
              } as CSSProperties
            }
          />
        ))}
      </div>
    </Stack>
  );
}
