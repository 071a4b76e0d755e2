import { notifyManager } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import { queryClient } from './query.client.js';
import { isUnreachable, reasonOf } from './refusal.js';

const cache = queryClient.getQueryCache();
const subscribe = (listener: () => void) => cache.subscribe(notifyManager.batchCalls(listener));

/** With a reason, the gateway has answered, and only one service is away. */
const lost = () =>
  cache
    .findAll({ type: 'active' })
    .map(({ state }) => state.error)
    .find((error) => error && isUnreachable(error) && !reasonOf(error));

/** For pages with no project's stream to tell: the error of a reading that got no answer. */
export const useLostConnection = () => useSyncExternalStore(subscribe, lost);
