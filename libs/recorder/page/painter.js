/**
 * Runs in a blank page of its own, and draws each frame of the video from a picture of the app.
 * So the pointer and the captions outlast navigations, and no target can match them.
 */
export function createPainter({ size: { width, height }, viewport }) {
  const ACCENT = '#4c6ef5';
  const FONT = 'Inter, "Helvetica Neue", "Liberation Sans", Arial, sans-serif';
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const pen = canvas.getContext('2d', { alpha: false, willReadFrequently: true });
  const unit = Math.max(0.7, Math.min(width / 1280, height / 720));
  const fit = Math.min(width / viewport.width, height / viewport.height);
  const left = (width - viewport.width * fit) / 2;
  const top = (height - viewport.height * fit) / 2;
  let picture;

  function drawApp({ x, y, scale }) {
    const ratio = picture.width / viewport.width;
    const seen = [x, y, viewport.width / scale, viewport.height / scale].map((n) => n * ratio);
    pen.drawImage(picture, ...seen, left, top, width - 2 * left, height - 2 * top);
  }

  function drawPointer({ x, y, click }, view) {
    pen.translate(left + (x - view.x) * view.scale * fit, top + (y - view.y) * view.scale * fit);
    pen.scale(1.3 * unit, 1.3 * unit);
    if (click < 1) {
      pen.globalAlpha = 0.6 * (1 - click);
      pen.fillStyle = ACCENT;
      pen.beginPath();
      pen.arc(0, 0, 10 + 22 * click, 0, 2 * Math.PI);
      pen.fill();
      pen.globalAlpha = 1;
    }
    const arrow = new Path2D('M0 0V19L4.6 14.8 7.8 22 11 20.6 7.9 13.6H14Z');
    Object.assign(pen, { fillStyle: '#111', strokeStyle: '#fff', lineWidth: 3, lineJoin: 'round' });
    pen.stroke(arrow);
    pen.fill(arrow);
  }

  /** Breaks between words, and inside those that no line could hold. */
  function wrap(text, font, most) {
    Object.assign(pen, { font: `${font}px ${FONT}`, textAlign: 'center', textBaseline: 'middle' });
    const fits = (line) => pen.measureText(line).width <= width * 0.84;
    const words = text.split(/(?<=\s)/).flatMap((word) => (fits(word) ? [word] : [...word]));
    const lines = [''];
    for (const word of words) {
      if (fits(lines.at(-1) + word)) lines[lines.length - 1] += word;
      else lines.push(word);
    }
    if (lines.length > most) lines[most - 1] += '…';
    return lines.slice(0, most).map((line) => line.trim());
  }

  function write(lines, from, leading, colour) {
    pen.fillStyle = colour;
    lines.forEach((line, n) => pen.fillText(line, width / 2, from + (n + 0.5) * leading));
  }

  function drawCaption({ text, above }) {
    const lines = wrap(text, `500 ${26 * unit}`, 4);
    const wide = Math.max(...lines.map((line) => pen.measureText(line).width)) + 48 * unit;
    const tall = (lines.length * 34 + 24) * unit;
    const y = above ? 36 * unit : height - 56 * unit - tall;
    pen.fillStyle = '#111827ee';
    pen.strokeStyle = '#ffffff40';
    pen.beginPath();
    pen.roundRect((width - wide) / 2, y, wide, tall, 12 * unit);
    pen.fill();
    pen.stroke();
    write(lines, y + 13 * unit, 34 * unit, '#fff');
  }

  function drawTitle({ text, detail, opacity }) {
    pen.globalAlpha = opacity;
    pen.fillStyle = '#111827';
    pen.fillRect(0, 0, width, height);
    const details = detail ? wrap(detail, 24 * unit, 4) : [];
    const lines = wrap(text, `700 ${50 * unit}`, 3);
    const y = (height - (lines.length * 62 + details.length * 34 + 40) * unit) / 2;
    const rule = y + (lines.length * 62 + 14) * unit;
    write(lines, y, 62 * unit, '#fff');
    pen.fillStyle = ACCENT;
    pen.fillRect(width / 2 - 36 * unit, rule, 72 * unit, 5 * unit);
    pen.font = `${24 * unit}px ${FONT}`;
    write(details, rule + 26 * unit, 34 * unit, '#cbd5e1');
  }

  /** Takes the app's picture only when it has changed, and returns a JPEG; both are base64. */
  return async ({ view, pointer, caption, title }, jpeg) => {
    if (jpeg) {
      const bytes = await (await fetch(`data:image/jpeg;base64,${jpeg}`)).blob();
      picture?.close();
      picture = await createImageBitmap(bytes);
    }
    pen.fillStyle = '#111827';
    pen.fillRect(0, 0, width, height);
    for (const [layer, draw] of [
      [view, drawApp],
      [pointer, drawPointer],
      [caption, drawCaption],
      [title, drawTitle],
    ]) {
      pen.save();
      if (layer) draw(layer, view);
      pen.restore();
    }
    return canvas.toDataURL('image/jpeg', 0.92).split(',')[1];
  };
}
