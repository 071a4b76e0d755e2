import {
  IconCheck,
  IconClock,
  IconDoorExit,
  IconHandStop,
  IconPlayerStop,
  IconX,
} from '@tabler/icons-react';
import type { Round } from '#browser-contracts/board/v1/card';
import { Mark, type MarkStyle } from '../design/mark.view.js';

const PHASES: Record<string, MarkStyle & { name: string; live?: true }> = {
  queued: { name: 'Queued', icon: IconClock, live: true },
  starting: { name: 'Starting', icon: 'pulse', tone: 'live', live: true },
  running: { name: 'Running', icon: 'pulse', tone: 'live', live: true },
  waiting: { name: 'Waiting for you', icon: IconHandStop, tone: 'attention', live: true },
  background: { name: 'Running in background', icon: 'pulse', tone: 'live', live: true },
  finished: { name: 'Finished', icon: IconCheck, tone: 'good' },
  ended: { name: 'Ended', icon: IconDoorExit, tone: 'attention' },
  failed: { name: 'Failed', icon: IconX, tone: 'bad' },
  stopped: { name: 'Stopped', icon: IconPlayerStop },
};

const VERDICTS: typeof PHASES = {
  approve: { name: 'Approved', icon: IconCheck, tone: 'good' },
  reject: { name: 'Rejected', icon: IconX, tone: 'bad' },
};

export const isLive = (round: Round) => PHASES[round.phase]?.live === true;

/** True if the round has left the queue and has not ended. */
export const isAtWork = (round: Round) => isLive(round) && round.phase !== 'queued';

export function purposeOf({ cause, kind }: Round) {
  if (cause === 'fix') return 'Fix round';
  return { work: 'Work round', read: 'Read round', review: 'Review round' }[kind] ?? 'Round';
}

export function PhaseMark({ round }: { round: Round }) {
  const phase = VERDICTS[round.verdict ?? ''] ?? PHASES[round.phase];
  return (
    <Mark icon={phase?.icon ?? IconClock} tone={phase?.tone}>
      {phase?.name ?? round.phase}
    </Mark>
  );
}
