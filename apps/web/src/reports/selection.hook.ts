import { useEffect, useState } from 'react';
import type { Anchor } from '#anchors';
import type { Paper } from './paper.js';

/** Making an anchor reads the whole report, so it waits until a drag pauses. */
const SETTLE_MS = 120;

export function useSelectedAnchor(paper: Paper) {
  const [anchor, setAnchor] = useState<Anchor>();
  useEffect(() => {
    let timer: number | undefined;
    function onChange() {
      clearTimeout(timer);
      timer = window.setTimeout(() => setAnchor(paper.selectedAnchor()), SETTLE_MS);
    }
    paper.document.addEventListener('selectionchange', onChange);
    return () => {
      clearTimeout(timer);
      paper.document.removeEventListener('selectionchange', onChange);
    };
  }, [paper]);
  return anchor;
}
