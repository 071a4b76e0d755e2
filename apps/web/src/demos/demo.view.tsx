import { Text, UnstyledButton } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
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
import { Player } from './player.view.js';
import { StateMark } from './state-mark.view.js';

/**
 * Shows the demo of one commit. An earlier demo starts folded, and downloads no file until it is
 * opened.
 */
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
