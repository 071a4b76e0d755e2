import {
  IconAlertTriangle,
  IconAlertTriangleFilled,
  IconBolt,
  IconBookmark,
  IconBug,
  IconChevronDown,
  IconChevronsUp,
  IconCircle,
  IconCircleArrowLeft,
  IconCircleCheckFilled,
  IconCircleDashed,
  IconCircleDot,
  IconCircleMinus,
  IconCoin,
  IconEqual,
  IconFileSearch,
  IconHourglass,
  IconMessageQuestion,
  IconPercentage50,
  IconPlayerPause,
  IconRobot,
  IconSquareCheck,
  IconSubtask,
  IconTool,
  IconUser,
  IconZzz,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { AnchorHTMLAttributes } from 'react';
import type { Assignee, Card, Rollup } from '#browser-contracts/board/v1/card';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import { capitalised } from '../design/words.js';
import { useProject } from '../projects/project.hook.js';

type Props = { card: string } & Omit<AnchorHTMLAttributes<HTMLAnchorElement>, 'href'>;

export function CardLink({ card, ...props }: Props) {
  const { project } = useProject();
  return (
    <Link to="/projects/$project/cards/$card" params={{ project: project.key, card }} {...props} />
  );
}

export const TYPES: Record<string, MarkStyle> = {
  story: { icon: IconBookmark, tone: 'live' },
  task: { icon: IconSquareCheck },
  bug: { icon: IconBug, tone: 'bad' },
  chore: { icon: IconTool },
  epic: { icon: IconBolt, tone: 'special' },
  analysis: { icon: IconFileSearch, tone: 'special' },
};

export const PRIORITIES: Record<string, MarkStyle> = {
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

const PARKING_REASONS: Partial<Record<string, [icon: typeof IconCoin, words: string]>> = {
  answer: [IconMessageQuestion, 'Parked: a question'],
  budget: [IconCoin, 'Parked: budget used up'],
  intervention: [IconAlertTriangle, 'Parked: needs a person'],
  sign_in: [IconAlertTriangle, 'Parked: agent not signed in'],
  usage_limit: [IconHourglass, 'Parked: usage limit'],
};

/** The mark is highlighted only if the card needs a person, which not every parked card does. */
export function ParkingMark({ card: { parking, needs } }: { card: Card }) {
  if (!parking) return null;
  const [icon, words] = PARKING_REASONS[parking.reason] ?? [IconPlayerPause, 'Parked'];
  return (
    <Mark icon={icon} tone={needs ? 'attention' : undefined}>
      {words}
    </Mark>
  );
}

const ROLES: Record<string, MarkStyle> = {
  intake: { icon: IconCircleDashed },
  review: { icon: IconCircleDot, tone: 'special' },
  revision: { icon: IconCircleArrowLeft, tone: 'attention' },
  blocked: { icon: IconCircleMinus, tone: 'bad' },
};

function lookOf({ flags, role = '' }: Column, worked: boolean): MarkStyle {
  if (flags.includes('done')) return { icon: IconCircleCheckFilled, tone: 'good' };
  if (flags.includes('deferred')) return { icon: IconZzz };
  const busy = worked || flags.includes('code_written_here');
  return ROLES[role] ?? (busy ? { icon: IconPercentage50, tone: 'live' } : { icon: IconCircle });
}

export function ColumnMark({ slug }: { slug: string }) {
  const { workflow, columnOf } = useProject();
  const column = columnOf(slug);
  const worked = workflow.playbooks.some(({ from, working = from }) => working === slug);
  return column && <Mark {...lookOf(column, worked)} />;
}
