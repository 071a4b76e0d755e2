import type { EntityManager } from 'typeorm';
import type { FleetUse, RunnerUse, SlotTime } from '#contracts/dispatcher/v1/overview';
import type { Period } from '#period';

/** The slot that each kind of job takes. A clean-up takes none. */
const SLOTS = {
  round: 'roundSeconds',
  check: 'checkSeconds',
  deploy: 'checkSeconds',
  demo: 'demoSeconds',
} satisfies Record<string, keyof SlotTime>;

interface DailyUse {
  date: string;
  runner: string;
  name: string;
  kind: keyof typeof SLOTS;
  seconds: number;
}

const idle = (): SlotTime => ({ roundSeconds: 0, checkSeconds: 0, demoSeconds: 0 });

/** Jobs that ended before `keptSince` may have been deleted, so those days are unknown. */
export async function fleetUseOf(
  db: EntityManager,
  project: string,
  period: Period,
  keptSince: Date,
): Promise<FleetUse> {
  const known = period.days.filter(({ start }) => start >= keptSince);
  // An attempt that has ended counts as holding its slot until its last lease renewal.
  const rows = await db.query<DailyUse[]>(
    `WITH held AS (
       SELECT attempt.runner, kind, attempt.start_time AS since,
              CASE attempt.state WHEN 'live' THEN now() ELSE renewed_at END AS until
         FROM job JOIN attempt ON attempt.job = job.id
        WHERE project = $1 AND job.start_time IS NOT NULL AND kind = ANY($2)
          AND coalesce(end_time, 'infinity') >= ($4::timestamptz[])[1])
     SELECT date, held.runner, coalesce(name, held.runner) AS name, kind,
            sum(extract(epoch FROM least(until, ends) - greatest(since, starts)))::float8 AS seconds
       FROM held
       JOIN unnest($3::text[], $4, $5::timestamptz[]) AS day (date, starts, ends)
         ON since < ends AND until > starts
       LEFT JOIN runner ON runner.id = held.runner
      GROUP BY 1, 2, 3, 4 ORDER BY 3, 2`,
    [
      project,
      Object.keys(SLOTS),
      known.map(({ date }) => date),
      known.map(({ start }) => start),
      known.map(({ end }) => end),
    ],
  );
  const days = new Map(known.map(({ date }) => [date, idle()]));
  const runners = new Map<string, RunnerUse>();
  for (const { date, runner, name, kind, seconds } of rows) {
    const use = runners.get(runner) ?? { runner, name, time: idle() };
    runners.set(runner, use);
    for (const time of [days.get(date), use.time]) if (time) time[SLOTS[kind]] += seconds;
  }
  return {
    days: period.days.map(({ date }) => ({ date, time: days.get(date) })),
    runners: [...runners.values()],
  };
}
