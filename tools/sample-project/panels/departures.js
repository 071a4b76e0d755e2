import { TRAINS } from '../timetable.js';

export const place = 50;

export function render() {
  const rows = TRAINS.map(
    ({ time, to, platform }) =>
      `<tr><td><strong>${time}</strong></td><td>${to}</td><td>Platform ${platform}</td></tr>`,
  );
  return `<h2>Departures</h2><table>${rows.join('')}</table>`;
}
