import { useQuery } from '@connectrpc/connect-query';
import { useEffect, useState } from 'react';
import { type Demo, DemoService } from '#browser-contracts/demo/v1/demo';
import { clientOf } from '../api/clients.js';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { useCard } from '../card-page/card.hook.js';
import { useRefetchOnCardChange } from '../evidence/evidence.hook.js';

export const demos = clientOf(DemoService);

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
        state.data?.demos.some(isUnderWay) ? UNDER_WAY_POLL_MS : FALLBACK_POLL_MS,
    },
  );
  useRefetchOnCardChange(refetch);
  return { demos: data?.demos, enabled: settings.data?.enabled, error };
}

export const sizeOf = ({ files }: Demo, file: string) =>
  files.find(({ name }) => name === file)?.size;

interface Download {
  url?: string;
  /** From 0 to 100. */
  percent: number;
  error?: unknown;
}

/**
 * Downloads a demo's file into a blob, because a media element cannot send the authorization
 * header. A video therefore has no URL that could leak, and seeks without the network. Nothing is
 * downloaded while `attempt` is 0.
 */
export function useDemoFile(demo: Demo, file: string, attempt = 1): Download {
  const { card, id } = demo;
  const exists = sizeOf(demo, file) !== undefined;
  const [download, setDownload] = useState<Download>({ percent: 0 });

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
        setDownload({ percent: (100 * received) / piece.size });
      }
      signal.throwIfAborted();
      const url = URL.createObjectURL(new Blob(pieces, { type }));
      signal.addEventListener('abort', () => URL.revokeObjectURL(url));
      setDownload({ url, percent: 100 });
    }
    read().catch((error: unknown) => signal.aborted || setDownload({ percent: 0, error }));
    return () => controller.abort();
  }, [card, id, file, exists, attempt]);

  return download;
}
