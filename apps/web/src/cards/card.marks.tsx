import {
  IconAlertTriangleFilled,
  IconBolt,
  IconBookmark,
  IconBug,
  IconChevronDown,
  IconChevronsUp,
  IconEqual,
  IconFileSearch,
  IconRobot,
  IconSquareCheck,
  IconSubtask,
  IconTool,
  IconUser,
} from '@tabler/icons-react';
import type { Assignee, Rollup } from '#browser-contracts/board/v1/card';
import { type Look, Mark } from '../design/mark.view.js';
import { capitalised } from '../design/words.js';

export const TYPES: Record<string, Look> = {
  story: { icon: IconBookmark, tone: 'live' },
  task: { icon: IconSquareCheck },
  bug: { icon: IconBug, tone: 'bad' },
  chore: { icon: IconTool },
  epic: { icon: IconBolt, tone: 'special' },
  analysis: { icon: IconFileSearch, tone: 'special' },
};

export const PRIORITIES: Record<string, Look> = {
  urgent: { icon: IconAlertTriangleFilled, tone: 'bad' },
  high: { icon: IconChevronsUp, tone: 'attention' },
  normal: { icon: IconEqual },
  low: { icon: IconChevronDown },
};

export function TypeMark({ type }: { type: string }) {
  const look = TYPES[type];
  return look && <Mark {...look} label={capitalised(type)} />;
}

export function PriorityMark({ priority }: { priority: string }) {
  const look = PRIORITIES[priority];
  return look && <Mark {...look} label={`${capitalised(priority)} priority`} />;
}

export function AssigneeMark({ assignee: { who, name } }: { assignee: Assignee }) {
  return <Mark icon={who.case === 'agent' ? IconRobot : IconUser}>{name || who.value}</Mark>;
}

export function RollupMark({ rollup: { done, total } }: { rollup: Rollup }) {
  return (
    <Mark
      icon={IconSubtask}
      tone={total > 0 && done === total ? 'good' : 'plain'}
      label={`${done} of ${total} done`}
    >
      {done}/{total}
    </Mark>
  );
}
