export const place = 10;

export function greeting(hour) {
  if (hour < 12) return 'Good morning';
  return hour < 18 ? 'Good afternoon' : 'Good evening';
}

export function render(now) {
  return `<p><strong>${greeting(now.getHours())}</strong>, and have a pleasant journey.</p>`;
}
