import { TRAINS } from '../timetable.js';

const DAY = 24 * 60;

export const place = 30;

export function minutesToNextTrain(now) {
  const waits = TRAINS.map(({ time }) => {
    const [hours, minutes] = time.split(':').map(Number);
    return (hours - now.getHours()) * 60 + minutes - now.getMinutes();
  });
  // A train that has left today leaves again tomorrow.
  return Math.min(...waits.map((wait) => (wait + DAY) % DAY));
}

export function render(now) {
  return `<h2>Next train</h2><p>Leaves in <strong>${minutesToNextTrain(now)} min</strong></p>`;
}
