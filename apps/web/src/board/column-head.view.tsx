import { ActionIcon, Group } from '@mantine/core';
import {
  IconArrowBarToLeft,
  IconGauge,
  IconLock,
  IconPlus,
  IconRobot,
  IconTag,
  IconUser,
} from '@tabler/icons-react';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { ColumnMark } from '../cards/card-marks.view.js';
import { Mark } from '../design/mark.view.js';
import { useProject } from '../projects/project.hook.js';
import classes from './column.module.css';
import { takesNewCards } from './new-card.js';

interface Props {
  column: Column;
  agents: string[];
  count: number;
  onAdd?: (column: string) => void;
  onFold: () => void;
}

export function ColumnHead({ column, agents, count, onAdd, onFold }: Props) {
  const { name, slug, flags, tags } = column;
  const adds = useProject().is('member') && takesNewCards(column);
  return (
    <div className={classes.head}>
      <div className={classes.headLine}>
        <ColumnMark slug={slug} />
        <h2 dir="auto">{name}</h2>
        <span className={classes.count}>{count.toLocaleString('en')}</span>
        <span className={classes.tools}>
          {adds && onAdd && (
            <ActionIcon size={24} aria-label={`New card in ${name}`} onClick={() => onAdd(slug)}>
              <IconPlus size={14} />
            </ActionIcon>
          )}
          <ActionIcon size={24} aria-label={`Fold ${name}`} onClick={onFold}>
            <IconArrowBarToLeft size={14} />
          </ActionIcon>
        </span>
      </div>
      <Group gap="0 10px" mih={18}>
        <Owner column={column} agents={agents} />
        {flags.includes('wip') && <Mark icon={IconGauge}>WIP</Mark>}
        {flags.includes('protected') && <Mark icon={IconLock}>Approvers</Mark>}
        {tags.length > 0 && <Mark icon={IconTag}>{tags.join(', ')}</Mark>}
      </Group>
    </div>
  );
}

function Owner({ column, agents }: Pick<Props, 'column' | 'agents'>) {
  if (agents.length > 1) {
    return (
      <Mark icon={IconRobot} label={`Agents: ${agents.join(', ')}`}>
        {agents.length} agents
      </Mark>
    );
  }
  if (agents.length === 1) return <Mark icon={IconRobot}>{agents[0]}</Mark>;
  if (column.flags.includes('done') || column.role === 'blocked') return null;
  return <Mark icon={IconUser}>A person</Mark>;
}

/** Says what an empty column is for, from its role and flags. */
export function hintOf({ role, flags }: Column, agents: string[]) {
  if (role === 'intake') return 'Ideas wait here until a person moves them on.';
  if (role === 'blocked') return 'Nothing is parked.';
  if (role === 'review') return 'Work stands here for review.';
  if (role === 'revision') return 'Rejected work comes back here.';
  if (flags.includes('done')) return 'Work that has shipped ends here.';
  return agents.length > 0 ? 'No card here for an agent.' : 'No card here for a person.';
}
