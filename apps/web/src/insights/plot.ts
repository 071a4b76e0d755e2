/** What a chart and its table are both made from. */
export interface Plot {
  /** Areas and bars stand on days; rows lie across. All are stacked. */
  shape: 'areas' | 'bars' | 'rows';
  /** What the labels are. */
  by: string;
  labels: string[];
  series: { name: string; color: string; values: (number | undefined)[] }[];
  format: (value: number) => string;
  /** The end of the scale, where that is fixed. */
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
