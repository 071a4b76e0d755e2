export const place = 20;

export function clockFace(now) {
  return [now.getHours(), now.getMinutes()].map((part) => String(part).padStart(2, '0')).join(':');
}

export function render(now) {
  return `<h2>Station clock</h2><p><strong>${clockFace(now)}</strong></p>`;
}
