import { pathToFileURL } from 'node:url';
import { packagePath } from '#installation';
import type { Box, OverlayFrame, Size } from './video/overlay.js';

const load = async <T>(name: string) =>
  (await import(pathToFileURL(packagePath(`libs/recorder/page/${name}.js`)).href)) as T;

// These run in the browser. They are JavaScript so that the DOM's types stay out of the server's.
export const { installMask, maskField } = await load<{
  installMask: (pattern: string) => void;
  maskField: (element: unknown) => void;
}>('mask');

export const { installReady, isReady, scroll, boxOf, takesKeys } = await load<{
  installReady: () => void;
  isReady: (name: string) => boolean;
  scroll: (
    element: unknown,
    how: { to?: 'top' | 'bottom'; smooth: boolean; onlyIfNeeded?: boolean },
  ) => Promise<void>;
  boxOf: (element: unknown) => Box;
  takesKeys: (element: unknown) => boolean;
}>('steps');

export type Paint = (drawn: OverlayFrame, jpeg: string | undefined) => Promise<string>;
export const { createPainter } = await load<{
  createPainter: (sizes: { size: Size; viewport: Size }) => Paint;
}>('painter');
