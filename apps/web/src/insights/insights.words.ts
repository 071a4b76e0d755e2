import type { InsightColumn } from '#browser-contracts/board/v1/insight';

/** Days arrive as dates of the viewer's calendar, which no time zone may shift again. */
const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

export const dayName = (date: string) => DAY.format(new Date(date));

export const columnName = (column?: InsightColumn) =>
  `${column?.name}${column?.removed ? ' (removed)' : ''}`;

const SECOND = { name: 's', seconds: 1 };
const UNITS = [
  { name: 'h', seconds: 3600 },
  { name: 'min', seconds: 60 },
];

/** The largest unit of which there is at least one. Days would be mistaken for working days. */
export const unitOf = (seconds: number) => UNITS.find((unit) => seconds >= unit.seconds) ?? SECOND;

export function lasting(seconds: number): string {
  const unit = unitOf(seconds);
  return `${(seconds / unit.seconds).toLocaleString('en', { maximumFractionDigits: 1 })} ${unit.name}`;
}
