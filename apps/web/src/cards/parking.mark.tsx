import { IconCoin, IconHourglass, IconMessageQuestion, IconPlayerPause } from '@tabler/icons-react';
import type { Parking } from '#browser-contracts/board/v1/card';
import { Mark } from '../design/mark.view.js';

export function ParkingMark({ parking: { reason } }: { parking: Parking }) {
  // A usage limit passes by itself, so it asks for nobody's attention.
  if (reason === 'usage_limit') return <Mark icon={IconHourglass}>Parked: usage limit</Mark>;
  if (reason === 'answer')
    return (
      <Mark icon={IconMessageQuestion} tone="attention">
        Parked: a question
      </Mark>
    );
  const budget = reason === 'budget';
  return (
    <Mark icon={budget ? IconCoin : IconPlayerPause} tone="attention">
      {budget ? 'Parked: budget used up' : 'Parked'}
    </Mark>
  );
}
