import { Button, Group, Stack, Table, Text, Title } from '@mantine/core';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import design from '../design/design.module.css';
import classes from './insights.module.css';
import { type Plot, valueText } from './plot.js';

const Chart = lazy(() => import('./chart.view.js'));

interface Props {
  title: string;
  /** The figure's result in one sentence. Without a plot, it says how to get data. */
  summary: ReactNode;
  plot?: Plot;
  wide?: boolean;
  children?: ReactNode;
}

export function Figure({ title, summary, plot, wide, children }: Props) {
  const [asTable, setAsTable] = useState(false);
  return (
    <Stack
      component="section"
      aria-label={title}
      className={design.panel}
      data-wide={wide}
      p="lg"
      gap="xs"
    >
      <Group justify="space-between" wrap="nowrap">
        <Title order={2}>{title}</Title>
        {plot && (
          <Button variant="default" size="compact-xs" onClick={() => setAsTable(!asTable)}>
            {asTable ? 'Show chart' : 'Show table'}
          </Button>
        )}
      </Group>
      <Text size="sm" c="dimmed" className={classes.summary}>
        {summary}
      </Text>
      {plot && asTable && <Numbers title={title} plot={plot} />}
      {plot && !asTable && (
        <Suspense fallback={<div className={classes.placeholder} />}>
          <Chart title={title} plot={plot} />
          <Legend plot={plot} />
        </Suspense>
      )}
      {children}
    </Stack>
  );
}

function Legend({ plot }: { plot: Plot }) {
  const shaded = plot.unknown?.includes(true) ? [{ name: 'Unknown', color: 'var(--unknown)' }] : [];
  const keys = [...plot.series, ...shaded];
  if (keys.length < 2) return null;
  return (
    <ul className={classes.legend}>
      {keys.map(({ name, color }, index) => (
        <li key={index}>
          <i className={classes.swatch} style={{ background: color }} />
          <bdi>{name}</bdi>
        </li>
      ))}
    </ul>
  );
}

function Numbers({ title, plot }: { title: string; plot: Plot }) {
  const { by, labels, series, notes } = plot;
  const rows = labels.map((label, at) => (
    <Table.Tr key={at}>
      <Table.Th scope="row" fw={400}>
        <bdi>{label}</bdi>
      </Table.Th>
      {series.map(({ values }, index) => (
        <Table.Td key={index}>{valueText(plot, values, at)}</Table.Td>
      ))}
      {notes && <Table.Td>{notes.values[at]}</Table.Td>}
    </Table.Tr>
  ));
  return (
    <div className={classes.numbers} role="group" aria-label={`${title} as a table`} tabIndex={0}>
      <Table stickyHeader tabularNums fz="sm">
        <Table.Thead>
          <Table.Tr>
            {[{ name: by }, ...series, ...(notes ? [notes] : [])].map(({ name }, index) => (
              <Table.Th key={index} scope="col">
                <bdi>{name}</bdi>
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>{plot.shape === 'rows' ? rows : rows.toReversed()}</Table.Tbody>
      </Table>
    </div>
  );
}
