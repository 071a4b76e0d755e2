import {
  IconCircle,
  IconCircleArrowLeft,
  IconCircleCheckFilled,
  IconCircleDashed,
  IconCircleDot,
  IconPercentage50,
  IconCircleMinus,
  IconZzz,
} from '@tabler/icons-react';
import type { Column } from '#browser-contracts/board/v1/workflow';
import { type Look, Mark } from '../design/mark.view.js';
import { useProject } from '../projects/project.context.js';

const ROLES: Record<string, Look> = {
  intake: { icon: IconCircleDashed },
  review: { icon: IconCircleDot, tone: 'special' },
  revision: { icon: IconCircleArrowLeft, tone: 'attention' },
  blocked: { icon: IconCircleMinus, tone: 'bad' },
};

function lookOf({ flags, role = '' }: Column, worked: boolean): Look {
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
