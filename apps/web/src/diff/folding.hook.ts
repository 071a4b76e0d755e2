import { useState } from 'react';

/** The paths that are folded away, and the function that folds or unfolds one. */
export function useFolding() {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  function toggle(path: string) {
    const next = new Set(folded);
    if (!next.delete(path)) next.add(path);
    setFolded(next);
  }
  return [folded, toggle] as const;
}
