import { readPeriod } from '../src/index.js';

const startsOf = (timeZone, now, days = 2) =>
  readPeriod({ days, timeZone }, new Date(now)).days.map(
    ({ date, start }) => `${date} ${start.toISOString().slice(5, 16)}`,
  );

it.each([
  ['', '2026-03-30T00:00Z', ['2026-03-29 03-29T00:00', '2026-03-30 03-30T00:00']],
  ['Europe/Berlin', '2026-03-30T12:00Z', ['2026-03-29 03-28T23:00', '2026-03-30 03-29T22:00']],
  ['Asia/Kathmandu', '2026-01-01T18:15Z', ['2026-01-01 12-31T18:15', '2026-01-02 01-01T18:15']],
  ['Pacific/Kiritimati', '2026-01-01T12:00Z', ['2026-01-01 12-31T10:00', '2026-01-02 01-01T10:00']],
  ['Etc/GMT+12', '2026-01-02T11:00Z', ['2025-12-31 12-31T12:00', '2026-01-01 01-01T12:00']],
  // That day began at 01:00.
  ['America/Sao_Paulo', '2018-11-05T12:00Z', ['2018-11-04 11-04T03:00', '2018-11-05 11-05T02:00']],
])('cuts days where they begin in "%s"', (timeZone, now, starts) => {
  expect(startsOf(timeZone, now)).toEqual(starts);
});

it('has thirty days unless told, and refuses what it cannot cut', () => {
  expect(startsOf('UTC', '2026-01-30', 0)).toHaveLength(30);
  expect(() => startsOf('UTC', '2026-01-30', 367)).toThrow('at most 366 days');
  expect(() => startsOf('Mars/Olympus', '2026-01-30')).toThrow('no time zone "Mars/Olympus"');
});
