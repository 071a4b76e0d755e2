import {
  IconCircleOff,
  IconCircleX,
  IconClock,
  IconHistory,
  IconPlayerPlay,
} from '@tabler/icons-react';
import type { Demo } from '#browser-contracts/demo/v1/demo';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import { capitalised } from '../design/words.js';

const STATES: Record<string, MarkStyle> = {
  waiting: { icon: IconClock },
  recording: { icon: 'pulse', tone: 'live' },
  recorded: { icon: IconPlayerPlay, tone: 'good' },
  failed: { icon: IconCircleX, tone: 'bad' },
  outdated: { icon: IconHistory },
};

export function StateMark({ demo, bare }: { demo: Demo; bare?: boolean }) {
  const state = demo.outdated && demo.state === 'recorded' ? 'outdated' : demo.state;
  const look = STATES[state] ?? { icon: IconCircleOff };
  const word = capitalised(state);
  return bare ? <Mark {...look} label={word} /> : <Mark {...look}>{word}</Mark>;
}
