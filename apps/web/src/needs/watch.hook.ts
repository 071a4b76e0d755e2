import { useQuery } from '@connectrpc/connect-query';
import { useNavigate } from '@tanstack/react-router';
import { useEffect, useEffectEvent } from 'react';
import type { Need } from '#browser-contracts/board/v1/card';
import { NeedService } from '#browser-contracts/board/v1/need';
import { clientOf } from '../api/clients.js';
import { refresh } from '../api/query-client.js';
import { pause } from '../api/stream.hook.js';
import { notifyOf } from './notifications.js';

const NAME = 'yardmaster.needs';
const RETRY_MS = 2000;

/** Tabs elect a leader with a Web Lock. A page on plain HTTP has no such locks, so it polls. */
export const NEEDS_POLL = !isSecureContext && 10_000;

const needs = clientOf(NeedService);
const readAgain = () => void refresh(({ serviceName }) => serviceName === NeedService.typeName);

/**
 * Returns how many cards need the caller. One tab, hidden or not, holds the stream and notifies the
 * others. So the browser uses one connection, and shows each notification once.
 */
export function useNeedCount() {
  const navigate = useNavigate();
  const onArisen = useEffectEvent((arisen: Need[]) =>
    notifyOf(arisen, () => void navigate({ to: '/needs' })),
  );

  useEffect(() => {
    if (NEEDS_POLL) return undefined;
    const controller = new AbortController();
    const { signal } = controller;
    const tabs = new BroadcastChannel(NAME);
    tabs.addEventListener('message', readAgain);
    async function follow() {
      for await (const { arisen } of needs.watchNeeds({}, { signal })) {
        tabs.postMessage(null);
        readAgain();
        onArisen(arisen);
      }
    }
    async function lead() {
      while (!signal.aborted) {
        await follow().catch(() => undefined);
        if (!signal.aborted) await pause(RETRY_MS);
      }
    }
    // The request rejects only when this tab stops waiting for the lock.
    navigator.locks.request(NAME, { signal }, lead).catch(() => undefined);
    return () => {
      controller.abort();
      tabs.close();
    };
  }, []);

  const { data } = useQuery(
    NeedService.method.listNeeds,
    { pageSize: 1 },
    { refetchInterval: NEEDS_POLL, refetchIntervalInBackground: true },
  );
  return data?.totalSize ?? 0;
}
