import { type Timestamp, timestampDate, timestampMs } from '@bufbuild/protobuf/wkt';
import { useEffect, useState } from 'react';

const MINUTE_MS = 60_000;

function useNow(periodMs: number | undefined) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!periodMs) return undefined;
    const timer = setInterval(() => setNow(Date.now()), periodMs);
    return () => clearInterval(timer);
  }, [periodMs]);
  return now;
}

function spanOf(ms: number) {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Shows how long something took. Without an end, it keeps counting. */
export function Duration({ start, end }: { start?: Timestamp; end?: Timestamp }) {
  const now = useNow(start && !end ? 1000 : undefined);
  if (!start) return null;
  return <time>{spanOf((end ? timestampMs(end) : now) - timestampMs(start))}</time>;
}

function agoOf(date: Date, now: number) {
  const minutes = Math.floor((now - date.getTime()) / MINUTE_MS);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return date.toLocaleDateString(undefined, { dateStyle: 'medium' });
}

export function TimeAgo({ time }: { time?: Timestamp }) {
  const now = useNow(MINUTE_MS);
  if (!time) return null;
  const date = timestampDate(time);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {agoOf(date, now)}
    </time>
  );
}
