import {
  IconAlertTriangle,
  IconCoin,
  IconHourglass,
  IconMessageQuestion,
  IconPlayerPause,
} from '@tabler/icons-react';
import type { Card } from '#browser-contracts/board/v1/card';
import { Mark } from '../design/mark.view.js';

const MARKS: Partial<Record<string, [icon: typeof IconCoin, words: string]>> = {
  answer: [IconMessageQuestion, 'Parked: a question'],
  budget: [IconCoin, 'Parked: budget used up'],
  intervention: [IconAlertTriangle, 'Parked: needs a person'],
  usage_limit: [IconHourglass, 'Parked: usage limit'],
};

/** What passes by itself, or was put aside on purpose, asks for nobody's attention. */
export function ParkingMark({ card: { parking, needs } }: { card: Card }) {
  if (!parking) return null;
  const [icon, words] = MARKS[parking.reason] ?? [IconPlayerPause, 'Parked'];
  return (
    <Mark icon={icon} tone={needs ? 'attention' : undefined}>
      {words}
    </Mark>
  );
}
