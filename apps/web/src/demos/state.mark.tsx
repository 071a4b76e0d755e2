import { IconCircleOff, IconCircleX, IconClock, IconPlayerPlay } from '@tabler/icons-react';
import type { Demo } from '#browser-contracts/demo/v1/demo';
import { type Look, Mark } from '../design/mark.view.js';
import { capitalised } from '../design/words.js';

const STATES: Record<string, Look> = {
  waiting: { icon: IconClock },
  recording: { icon: 'pulse', tone: 'live' },
  recorded: { icon: IconPlayerPlay, tone: 'good' },
  failed: { icon: IconCircleX, tone: 'bad' },
};

export function StateMark({ demo: { state }, bare }: { demo: Demo; bare?: boolean }) {
  const look = STATES[state] ?? { icon: IconCircleOff };
  const word = capitalised(state);
  return bare ? <Mark {...look} label={word} /> : <Mark {...look}>{word}</Mark>;
}
