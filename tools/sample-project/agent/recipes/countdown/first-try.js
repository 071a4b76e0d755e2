import { TRAINS } from '../timetable.js';

export const place = 30;

export function minutesToNextTrain(now) {
  const waits = TRAINS.map(({ time }) => {
    const [hours, minutes] = time.split(':').map(Number);
    return (hours - now.getHours()) * 60 + minutes - now.getMinutes();
  });
  return Math.min(...waits.filter((wait) => wait >= 0));
}

export function render(now) {
  return `<h2>Next train</h2><p>Leaves in <strong>${minutesToNextTrain(now)} min</strong></p>`;
}
