import type { InsightColumn } from '#browser-contracts/board/v1/insight';

/** The data behind both a chart and its table. */
export interface Plot {
  /** Areas and bars are vertical, one for each day, and rows are horizontal. All are stacked. */
  shape: 'areas' | 'bars' | 'rows';
  /** What the labels name, such as "Day". */
  by: string;
  labels: string[];
  series: { name: string; color: string; values: (number | undefined)[] }[];
  format: (value: number) => string;
  /** The end of the scale, if it is fixed. */
  most?: number;
  /** The days whose value is not known, which must not look like days of zero. */
  unknown?: boolean[];
  /** A column of text for the tooltip and the table. */
  notes?: { name: string; values: string[] };
}

export function valueText({ format, unknown }: Plot, values: (number | undefined)[], at: number) {
  const value = values[at];
  if (value !== undefined) return format(value);
  return unknown?.[at] ? 'unknown' : 'none';
}

/** Dates arrive in the viewer's time zone already. Formatting in UTC avoids a second shift. */
const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

export const dayName = (date: string) => DAY.format(new Date(date));

export const columnName = (column?: InsightColumn) =>
  `${column?.name}${column?.removed ? ' (removed)' : ''}`;

const SECOND = { name: 's', seconds: 1 };
const UNITS = [
  { name: 'h', seconds: 3600 },
  { name: 'min', seconds: 60 },
];

/** Returns the largest unit that fits. There are no days, which would be read as working days. */
export const unitOf = (seconds: number) => UNITS.find((unit) => seconds >= unit.seconds) ?? SECOND;

export function formatDuration(seconds: number): string {
  const unit = unitOf(seconds);
  return `${(seconds / unit.seconds).toLocaleString('en', { maximumFractionDigits: 1 })} ${unit.name}`;
}
