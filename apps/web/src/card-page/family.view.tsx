import { Group, Progress, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Relative } from '#browser-contracts/board/v1/card';
import { CardLink, ColumnMark, TypeMark } from '../cards/card-marks.view.js';
import design from '../design/design.module.css';
import { useProject } from '../projects/project.hook.js';
import classes from './card-page.module.css';
import { useCard } from './card.hook.js';

export function Family() {
  const { ancestors, children, dependsOn, dependents, filed, rollup } = useCard();
  const listed = new Set(children.map(({ key }) => key));
  return (
    <>
      <Relatives title="Part of" relatives={ancestors} />
      <Relatives title="Children" relatives={children}>
        {rollup && rollup.total > 0 && (
          <>
            <Progress
              value={(100 * rollup.done) / rollup.total}
              w={80}
              size="sm"
              color="var(--good)"
              aria-label="Done"
            />
            <Text size="xs" c="dimmed">
              {rollup.done} of {rollup.total} done
            </Text>
          </>
        )}
      </Relatives>
      <Relatives title="Depends on" relatives={dependsOn} />
      <Relatives title="Needed by" relatives={dependents} />
      <Relatives
        title="Filed from this card"
        relatives={filed.filter(({ key }) => !listed.has(key))}
      />
    </>
  );
}

function Relatives(props: { title: string; relatives: Relative[]; children?: ReactNode }) {
  const { columnOf } = useProject();
  if (props.relatives.length === 0) return null;
  return (
    <Stack component="section" aria-label={props.title} gap={8}>
      <Group gap="xs">
        <Title order={2} fz="sm">
          {props.title}
        </Title>
        {props.children}
      </Group>
      <ul className={design.panel}>
        {props.relatives.map(({ key, title, type, column, standing }) => (
          <li key={key}>
            <CardLink card={key} className={classes.row}>
              <TypeMark type={type} />
              <Text span inherit c="dimmed" flex="none">
                {key}
              </Text>
              <Text span inherit flex={1}>
                <bdi>{title}</bdi>
              </Text>
              {standing !== 'archived' && <ColumnMark slug={column} />}
              <Text span size="xs" c="dimmed" flex="none">
                {standing === 'archived' ? 'Archived' : columnOf(column)?.name}
              </Text>
            </CardLink>
          </li>
        ))}
      </ul>
    </Stack>
  );
}
