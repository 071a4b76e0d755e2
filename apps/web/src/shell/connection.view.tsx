import { IconPlugConnectedX } from '@tabler/icons-react';
import { notifyManager } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import { queryClient } from '../api/query-client.js';
import { isUnreachable, reasonOf, sentenceOf } from '../api/refusal.js';
import { Notice } from '../design/notice.view.js';
import classes from './shell.module.css';

const cache = queryClient.getQueryCache();
const subscribe = (listener: () => void) => cache.subscribe(notifyManager.batchCalls(listener));

/**
 * An error with a reason does not count: the gateway has answered, and only one service is down.
 */
const lost = () =>
  cache
    .findAll({ type: 'active' })
    .map(({ state }) => state.error)
    .find((error) => error && isUnreachable(error) && !reasonOf(error));

/** Pages with no project's stream notice a lost connection by a query that got no answer. */
const useLostConnection = () => useSyncExternalStore(subscribe, lost);

export function LostConnection() {
  const error = useLostConnection();
  return error && <ConnectionNotice error={error} />;
}

export function ConnectionNotice({ error }: { error: unknown }) {
  return (
    <div className={classes.connection}>
      <Notice icon={IconPlugConnectedX} tone="attention">
        {isUnreachable(error)
          ? 'Connection lost. This page will catch up by itself, and what you have typed is kept.'
          : sentenceOf(error)}
      </Notice>
    </div>
  );
}
