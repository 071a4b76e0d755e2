import { type Timestamp, timestampMs } from '@bufbuild/protobuf/wkt';
import { useState } from 'react';
import { Ago } from '../design/time.view.js';
import { dateAndTime } from '../design/words.js';

/** When a login, a passkey or a key was last used, and when it ends. */
export function Use({ of }: { of: { lastUseTime?: Timestamp; expireTime?: Timestamp } }) {
  const { lastUseTime, expireTime } = of;
  const [now] = useState(Date.now);
  const ends = expireTime && timestampMs(expireTime) < now ? 'Expired' : 'Expires';
  return (
    <>
      {lastUseTime ? 'Last used ' : 'Never used'}
      <Ago time={lastUseTime} />
      {expireTime && ` · ${ends} ${dateAndTime(expireTime)}`}
    </>
  );
}
