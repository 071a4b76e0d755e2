import { createClient } from '@connectrpc/connect';
import { useQuery } from '@connectrpc/connect-query';
import { useEffect, useState } from 'react';
import { type Demo, DemoService } from '#browser-contracts/demo/v1/demo';
import { transport } from '../api/clients.js';
import { useCard } from '../card-page/card.hook.js';
import { useRereading } from '../evidence/evidence.hook.js';
import { BACKSTOP_MS } from '../projects/watch.hook.js';

export const demos = createClient(DemoService, transport);

/** A demo moves no card, so the board's stream says nothing of it. */
const UNDER_WAY_POLL_MS = 1500;

const isUnderWay = ({ state }: Demo) => state === 'waiting' || state === 'recording';

export function useDemos() {
  const { key, project } = useCard();
  const settings = useQuery(DemoService.method.getDemoSettings, { project });
  const { data, error, refetch } = useQuery(
    DemoService.method.listDemos,
    { card: key },
    {
      refetchInterval: ({ state }) =>
        state.data?.demos.some(isUnderWay) ? UNDER_WAY_POLL_MS : BACKSTOP_MS,
    },
  );
  useRereading(refetch);
  return { demos: data?.demos, enabled: settings.data?.enabled, error };
}

export const sizeOf = ({ files }: Demo, file: string) =>
  files.find(({ name }) => name === file)?.size;

interface Reading {
  url?: string;
  /** From 0 to 100. */
  percent: number;
  error?: unknown;
}

/**
 * Reads a demo's file into a blob, since an element cannot send the login's header. So a video has
 * no address that could leak, and seeks without the network. Raise `attempt` from 0 to read it.
 */
export function useDemoFile(demo: Demo, file: string, attempt = 1): Reading {
  const { card, id } = demo;
  const exists = sizeOf(demo, file) !== undefined;
  const [reading, setReading] = useState<Reading>({ percent: 0 });

  useEffect(() => {
    if (!exists || attempt === 0) return undefined;
    const controller = new AbortController();
    const { signal } = controller;
    async function read() {
      const pieces: Blob[] = [];
      let received = 0;
      let type = '';
      for await (const piece of demos.readDemoFile({ card, demo: id, file }, { signal })) {
        // Blobs are kept outside the page's heap.
        pieces.push(new Blob([piece.data as Uint8Array<ArrayBuffer>]));
        received += piece.data.length;
        type ||= piece.contentType;
        setReading({ percent: (100 * received) / piece.size });
      }
      signal.throwIfAborted();
      const url = URL.createObjectURL(new Blob(pieces, { type }));
      signal.addEventListener('abort', () => URL.revokeObjectURL(url));
      setReading({ url, percent: 100 });
    }
    read().catch((error: unknown) => signal.aborted || setReading({ percent: 0, error }));
    return () => controller.abort();
  }, [card, id, file, exists, attempt]);

  return reading;
}
