import { Button, Progress } from '@mantine/core';
import { IconPlayerPlay } from '@tabler/icons-react';
import { useState } from 'react';
import type { Demo } from '#browser-contracts/demo/v1/demo';
import { RefusalNotice } from '../design/notice.view.js';
import { shortCommit } from '../design/words.js';
import classes from './demo.module.css';
import { useDemoFile } from './demos.hook.js';

const MIB = 2 ** 20;
/** A video larger than this is downloaded only when somebody presses Play. */
const UNASKED_BYTES = 10 * MIB;

export function Player({ demo, size }: { demo: Demo; size: number }) {
  const [presses, setPresses] = useState(0);
  const attempt = presses + (size <= UNASKED_BYTES ? 1 : 0);
  const poster = useDemoFile(demo, 'poster');
  const { url, percent, error } = useDemoFile(demo, 'video', attempt);
  const name = `${demo.card}-${shortCommit(demo.commit)}`;
  return (
    <>
      <div className={classes.player}>
        <video
          className={classes.picture}
          aria-label={`Video of ${name}`}
          src={url}
          poster={poster.url}
          controls={!!url}
          autoPlay={presses > 0}
          muted
          playsInline
        />
        {!url &&
          (attempt === 0 || error ? (
            <Button
              size="sm"
              leftSection={<IconPlayerPlay size={16} />}
              onClick={() => setPresses(presses + 1)}
            >
              Play ({Math.ceil(size / MIB)} MiB)
            </Button>
          ) : (
            <Progress w="40%" value={percent} aria-label="Loading the video" />
          ))}
      </div>
      <RefusalNotice error={error} />
    </>
  );
}
