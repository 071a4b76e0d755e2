import { Text, UnstyledButton } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import type { Demo } from '#browser-contracts/demo/v1/demo';
import design from '../design/design.module.css';
import { RefusalNotice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { Ago } from '../design/time.view.js';
import { shortCommit } from '../design/words.js';
import evidence from '../evidence/evidence.module.css';
import { plainText } from '../transcript/terminal-text.js';
import classes from './demo.module.css';
import { sizeOf, useDemoFile } from './demos.hook.js';
import { Player } from './player.view.js';
import { StateMark } from './state-mark.view.js';

/** One head's demo. An earlier one is folded, and reads no file until it is opened. */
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
          <Ago time={demo.createTime} />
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
        <Exhibit caption="The failed step">
          <img className={classes.picture} src={screenshot.url} alt="The page at the failed step" />
        </Exhibit>
      )}
      {demo.logTail && (
        <Exhibit caption="The end of the log">
          <pre className={evidence.tail} tabIndex={0} role="log">
            {plainText(demo.logTail)}
          </pre>
        </Exhibit>
      )}
      {player &&
        (demo.state === 'failed' ? <Exhibit caption="The video so far">{player}</Exhibit> : player)}
    </>
  );
}

function Exhibit({ caption, children }: { caption: string; children: ReactNode }) {
  return (
    <figure className={classes.exhibit}>
      <figcaption>{caption}</figcaption>
      {children}
    </figure>
  );
}
