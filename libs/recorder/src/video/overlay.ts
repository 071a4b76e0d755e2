export interface Size {
  width: number;
  height: number;
}
interface Point {
  x: number;
  y: number;
}
export type Box = Point & Size;

/** Everything in a frame but the app's picture. Positions are the page's. */
export interface OverlayFrame {
  view: Point & { scale: number };
  /** `click` runs from 0 to 1 while its ripple spreads. */
  pointer?: Point & { click: number };
  caption?: { text: string; above: boolean };
  title?: { text: string; detail?: string; opacity: number };
}

const RIPPLE_MS = 450;
const DEFAULT_ZOOM = 1.7;

const clamp = (value: number, least: number, most: number) =>
  Math.max(least, Math.min(most, value));
const centre = ({ x, y, width, height }: Box) => ({ x: x + width / 2, y: y + height / 2 });

/** Numbers that ease from their present values to the target that was last sent. */
class Tween<T extends Record<keyof T, number>> {
  private from: T;
  private start = 0;
  private ms = 0;

  constructor(public to: T) {
    this.from = to;
  }

  send(to: T, ms: number): void {
    const now = performance.now();
    [this.from, this.to, this.start, this.ms] = [this.at(now), to, now, ms];
  }

  at(time: number): T {
    if (time >= this.start + this.ms) return this.to;
    const part = (1 - Math.cos(Math.PI * clamp((time - this.start) / this.ms, 0, 1))) / 2;
    const keys = Object.keys(this.to) as (keyof T)[];
    const between = (key: keyof T) => this.from[key] + (this.to[key] - this.from[key]) * part;
    return Object.fromEntries(keys.map((key) => [key, between(key)])) as T;
  }
}

/** Where the pointer, the zoom, the caption and the title are at any moment. */
export class Overlay {
  private readonly view: Tween<Point & { width: number }>;
  private readonly pointer: Tween<Point>;
  private readonly titleFade = new Tween({ opacity: 0 });
  private pointing = false;
  private clickTime = -Infinity;
  private caption: OverlayFrame['caption'];
  private title = { text: '' };

  constructor(private readonly viewport: Size) {
    this.view = new Tween({ x: 0, y: 0, width: viewport.width });
    this.pointer = new Tween({ x: viewport.width * 0.55, y: viewport.height * 0.6 });
  }

  /** Whether a title hides the page. */
  get showsTitle(): boolean {
    return this.titleFade.to.opacity > 0;
  }

  frameAt(time: number): OverlayFrame {
    const { x, y, width } = this.view.at(time);
    const { opacity } = this.titleFade.at(time);
    const click = clamp((time - this.clickTime) / RIPPLE_MS, 0, 1);
    return {
      view: { x, y, scale: this.viewport.width / width },
      pointer: this.pointing ? { ...this.pointer.at(time), click } : undefined,
      caption: this.caption,
      title: opacity > 0 ? { ...this.title, opacity } : undefined,
    };
  }

  pointAt(box: Box, ms: number): void {
    this.pointing = true;
    this.pointer.send(centre(box), ms);
  }

  click(): void {
    this.clickTime = performance.now();
  }

  /** A `zoom` of `true` goes as close as keeps the whole target in view. */
  zoomTo(box: Box, zoom: number | true, ms: number): void {
    const { width, height } = this.viewport;
    const fitting = 0.9 * Math.min(width / box.width, height / box.height);
    const scale = zoom === true ? clamp(fitting, 1, DEFAULT_ZOOM) : zoom;
    const x = clamp(centre(box).x - width / scale / 2, 0, width - width / scale);
    const y = clamp(centre(box).y - height / scale / 2, 0, height - height / scale);
    this.view.send({ x, y, width: width / scale }, ms);
  }

  zoomOut(ms: number): void {
    this.view.send({ x: 0, y: 0, width: this.viewport.width }, ms);
  }

  /** A caption moves to the top rather than cover what it is about. */
  setCaption(text: string | undefined, about?: Box): void {
    const { y, width } = this.view.to;
    const seenHeight = (this.viewport.height * width) / this.viewport.width;
    const above = about !== undefined && (centre(about).y - y) / seenHeight > 0.75;
    this.caption = text ? { text, above } : undefined;
  }

  showTitle(title: { text: string; detail?: string }, ms: number): void {
    this.title = title;
    this.titleFade.send({ opacity: 1 }, ms);
  }

  hideTitle(ms: number): void {
    this.titleFade.send({ opacity: 0 }, ms);
  }
}
