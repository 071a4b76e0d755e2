import { IconPlugConnectedX } from '@tabler/icons-react';
import { useLostConnection } from '../api/connection.hook.js';
import { isUnreachable, sentenceOf } from '../api/refusal.js';
import { Notice } from '../design/notice.view.js';
import classes from './shell.module.css';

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
