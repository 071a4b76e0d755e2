/** Gives the app `window.demoflow.ready`. A signal lasts as long as its document. */
export function installReady() {
  const signalled = [];
  window.demoflow = { signalled, ready: (name) => void signalled.push(name) };
}

export function isReady(name) {
  return window.demoflow.signalled.includes(name);
}

/** Scrolls an element into view, or to its own top or bottom, and resolves once it is at rest. */
export async function scroll(element, { to, smooth, onlyIfNeeded }) {
  const behavior = smooth ? 'smooth' : 'instant';
  const scroller = element === document.documentElement ? document.scrollingElement : element;
  if (to) scroller.scrollTo({ top: to === 'top' ? 0 : scroller.scrollHeight, behavior });
  else {
    const { top, bottom } = element.getBoundingClientRect();
    if (onlyIfNeeded && top >= 0 && bottom <= innerHeight) return;
    element.scrollIntoView({ block: 'center', inline: 'nearest', behavior });
  }
  const position = () => `${scroller.scrollTop} ${element.getBoundingClientRect().top}`;
  const deadline = Date.now() + 3000;
  for (let still = 0; still < 5 && Date.now() < deadline;) {
    const before = position();
    await new Promise(requestAnimationFrame);
    still = position() === before ? still + 1 : 0;
  }
}

/** A heading's box is as wide as the page; what a viewer looks at is the text inside it. */
export function boxOf(element) {
  const contents = new Range();
  contents.selectNodeContents(element);
  const [outer, inner] = [element.getBoundingClientRect(), contents.getBoundingClientRect()];
  const { x, y, width, height } = inner.width > 0 && inner.width < outer.width ? inner : outer;
  // A phone shrinks a page that was not made for it.
  const { scale, offsetLeft, offsetTop } = visualViewport;
  return {
    x: (x - offsetLeft) * scale,
    y: (y - offsetTop) * scale,
    width: width * scale,
    height: height * scale,
  };
}

/** Dates, colours and sliders take a whole value, and not keys. */
export function takesKeys(element) {
  return !/^(date|time|month|week|color|range)/.test((element.control ?? element).type ?? '');
}
