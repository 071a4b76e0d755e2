const UNITS: [name: string, seconds: number][] = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
];
/** Beyond this, a date says more than a count of days. */
const LONGEST_RELATIVE_MS = 30 * 86_400_000;

/** Formats a time in the local zone. The Swedish locale writes dates as ISO 8601 does. */
export function localTime(time: Date | undefined): string {
  return time?.toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' }) ?? '';
}

/** A length of time, in its largest unit. */
export function shortDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  const [name, size] = UNITS.find(([, size]) => seconds >= size) ?? ['s', 1];
  return `${Math.round(seconds / size)} ${name}`;
}

/** Gives "5 min ago" on a terminal. Piped output may be read later, so it gets the date. */
export function relativeTime(time: Date | undefined): string {
  if (!time || !process.stdout.isTTY) return localTime(time);
  const age = Date.now() - time.getTime();
  if (Math.abs(age) > LONGEST_RELATIVE_MS) return localTime(time).slice(0, 10);
  if (Math.abs(age) < 10_000) return 'just now';
  return age > 0 ? `${shortDuration(age)} ago` : `in ${shortDuration(-age)}`;
}
