import { Text } from '@mantine/core';
import { IconArrowRight, IconCircleCheck, IconGitMerge, IconRobot } from '@tabler/icons-react';
import type { Effect } from '#browser-contracts/board/v1/workflow';
import { Mark, type MarkStyle } from '../../design/mark.view.js';
import classes from '../workflow.module.css';

export interface DryRun {
  effects: Effect[];
  moreEffects: boolean;
}

const LOOKS: Record<string, MarkStyle> = {
  round: { icon: IconRobot, tone: 'live' },
  merge: { icon: IconGitMerge, tone: 'special' },
  completion: { icon: IconCircleCheck, tone: 'good' },
};

export function DryRunList({ effects, moreEffects }: DryRun) {
  return (
    <ul className={classes.effects} aria-label="Dry run" tabIndex={0}>
      {effects.map(({ card, title, kind, message }, index) => (
        <li key={index}>
          <Mark {...(LOOKS[kind] ?? { icon: IconArrowRight })} />
          <div>
            <Text inherit truncate fw={500}>
              {card} <bdi>{title}</bdi>
            </Text>
            <Text inherit c="dimmed">
              {message}
            </Text>
          </div>
        </li>
      ))}
      {moreEffects && <li>The dry run stops here; more cards are affected.</li>}
    </ul>
  );
}
