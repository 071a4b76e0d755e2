import { Text } from '@mantine/core';
import {
  IconBook,
  IconCircleCheck,
  IconClock,
  IconCpu,
  IconGavel,
  IconHammer,
  IconLock,
  IconPlayerPlay,
  IconRuler2,
} from '@tabler/icons-react';
import type { Playbook, RoundKind } from '#workflow';
import { Mark, type MarkStyle } from '../../design/mark.view.js';
import { capitalised, countOf } from '../../design/words.js';
import { useProject } from '../../projects/project.hook.js';

const KINDS: Record<RoundKind, MarkStyle> = {
  work: { icon: IconHammer, tone: 'live' },
  read: { icon: IconBook },
  review: { icon: IconGavel, tone: 'special' },
};

export function KindMark({ kind }: { kind: RoundKind }) {
  return <Mark {...KINDS[kind]}>{capitalised(kind)}</Mark>;
}

export function Route({ playbook: { from, working, to } }: { playbook: Playbook }) {
  const { columnOf } = useProject();
  return [from, working, to].flatMap((slug) => columnOf(slug ?? '')?.name ?? []).join(' → ');
}

export function TypesText({ playbook: { types } }: { playbook: Playbook }) {
  return (
    <Text span size="xs" c="dimmed">
      {types.length > 0 ? types.join(', ') : 'every type'}
    </Text>
  );
}

export function OptionMarks({ playbook }: { playbook: Playbook }) {
  const { manual, whenGreen, briefLimit, timeLimitMinutes, model, exclusive } = playbook;
  return (
    <>
      {manual && <Mark icon={IconPlayerPlay}>Manual</Mark>}
      {whenGreen && <Mark icon={IconCircleCheck}>When green</Mark>}
      {briefLimit && <Mark icon={IconRuler2}>{countOf(briefLimit, 'character')}</Mark>}
      {timeLimitMinutes && <Mark icon={IconClock}>{timeLimitMinutes} min</Mark>}
      {model && <Mark icon={IconCpu}>{model}</Mark>}
      {exclusive && <Mark icon={IconLock}>{exclusive}</Mark>}
    </>
  );
}
