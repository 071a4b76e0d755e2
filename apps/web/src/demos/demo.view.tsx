import { Button, Progress, Text, UnstyledButton } from '@mantine/core';
import { IconChevronRight, IconPlayerPlay } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import type { Demo } from '#browser-contracts/demo/v1/demo';
import design from '../design/design.module.css';
import { RefusalNotice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { TimeAgo } from '../design/time.view.js';
import { shortCommit } from '../design/words.js';
import evidence from '../evidence/evidence.module.css';
import { plainText } from '../transcript/terminal-text.js';
import classes from './demo.module.css';
import { sizeOf, useDemoFile } from './demos.hook.js';
import { StateMark } from './state-mark.view.js';

/** Shows one commit's demo. An earlier one is folded, and downloads nothing until it opens. */
export function DemoView({ demo, latest = false }: { demo: Demo; latest?: boolean }) {
  const [open, setOpen] = useState(latest);
  const commit = shortCommit(demo.commit);
  return (
    <article className={design.panel} aria-label={`Demo of ${commit}`}>
      <UnstyledButton className={evidence.bar} aria-expanded={open} onClick={() => setOpen(!open)}>
        <IconChevronRight size={14} aria-hidden />
        <Text span inherit fw={500} flex={1}>
          Commit <code title={demo.commit}>{commit}</code>
        </Text>
        <Text span size="xs" c="dimmed">
          <TimeAgo time={demo.createTime} />
        </Text>
        <StateMark demo={demo} />
      </UnstyledButton>
      {open && <Contents demo={demo} />}
    </article>
  );
}

function Contents({ demo }: { demo: Demo }) {
  const screenshot = useDemoFile(demo, 'screenshot');
  const size = sizeOf(demo, 'video');
  const player = size !== undefined && <Player demo={demo} size={size} />;
  const sentence = demo.state === 'recording' ? 'A runner is recording this commit.' : demo.message;
  return (
    <>
      {sentence && (
        <p className={classes.sentence} role="status">
          <Sentence text={sentence} />
        </p>
      )}
      <RefusalNotice error={screenshot.error} />
      {screenshot.url && (
        <Captioned caption="The failed step">
          <img className={classes.picture} src={screenshot.url} alt="The page at the failed step" />
        </Captioned>
      )}
      {demo.logTail && (
        <Captioned caption="The end of the log">
          <pre className={evidence.tail} tabIndex={0} role="log">
            {plainText(demo.logTail)}
          </pre>
        </Captioned>
      )}
      {player &&
        (demo.state === 'failed' ? (
          <Captioned caption="The video so far">{player}</Captioned>
        ) : (
          player
        ))}
    </>
  );
}

function Captioned({ caption, children }: { caption: string; children: ReactNode }) {
  return (
    <figure className={classes.captioned}>
      <figcaption>{caption}</figcaption>
      {children}
    </figure>
  );
}

const MIB = 2 ** 20;
/** A video larger than this is downloaded only when somebody presses Play. */
const UNASKED_BYTES = 10 * MIB;

function Player({ demo, size }: { demo: Demo; size: number }) {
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
