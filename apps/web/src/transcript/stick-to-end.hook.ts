import { useEffect, useRef } from 'react';

const NEAR_THE_END = 40;

/** Keeps the end in view as the content grows, unless the reader has scrolled up. */
export function useStickToEnd() {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const scroller = ref.current;
    if (!scroller?.firstElementChild) return undefined;
    let height = 0;
    const observer = new ResizeObserver(() => {
      const wasAtEnd = scroller.scrollTop + scroller.clientHeight >= height - NEAR_THE_END;
      height = scroller.scrollHeight;
      // Whoever has just opened a tool call wants to read it from its top.
      const reading = scroller.querySelector('details[open] > summary:hover');
      if (wasAtEnd && !reading) scroller.scrollTop = height;
    });
    observer.observe(scroller.firstElementChild);
    return () => observer.disconnect();
  }, []);
  return ref;
}
