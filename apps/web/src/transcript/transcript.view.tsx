import { Text } from '@mantine/core';
import { IconCircle, IconCircleCheck, IconCut, IconPercentage50 } from '@tabler/icons-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type PlanStep, TranscriptService } from '#browser-contracts/fleet/v1/transcript';
import { clientOf } from '../api/clients.js';
import { reasonOf } from '../api/refusal.js';
import { useStream } from '../api/stream.hook.js';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import { Notice, RefusalNotice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { EntryView } from './entry.view.js';
import { EMPTY_WINDOW, extended } from './transcript-window.js';
import classes from './transcript.module.css';

const transcripts = clientOf(TranscriptService);

function useTranscript(card: string, job: string) {
  const [window, setWindow] = useState(EMPTY_WINDOW);
  const read = useRef({ cursor: '', window });
  // An ended job is followed too: its last events can arrive after its outcome.
  const error = useStream(
    (signal) =>
      transcripts.readTranscript(
        { card, job, cursor: read.current.cursor, follow: true },
        { signal },
      ),
    ({ events, cursor }) => {
      if (events.length === 0) return;
      read.current = { cursor, window: extended(read.current.window, events) };
      setWindow(read.current.window);
    },
  );
  return { ...window, error };
}

interface Props {
  card: string;
  /** The id of a round or a check. Pass it as the `key` too. */
  job: string;
  live: boolean;
  /** The CLI command that prints the whole transcript, if that is not `card log`. */
  printedBy?: string;
  /** The children are shown after the last entry. */
  children?: ReactNode;
}

/** Each transcript holds a stream open, so a pane must show only one at a time. */
export function Transcript({ card, job, live, printedBy, children }: Props) {
  const { entries, plan, cut, error } = useTranscript(card, job);
  const scroller = useStickToEnd();
  return (
    <>
      <div ref={scroller} className={classes.scroller} role="log" aria-live="off" tabIndex={0}>
        <div className={classes.entries}>
          {cut && (
            <Notice icon={IconCut}>
              <Sentence
                text={`This is the end of a long transcript. \`${printedBy ?? `yardmaster card log ${card}`}\` prints all of it.`}
              />
            </Notice>
          )}
          {entries.map((entry) => (
            <EntryView key={entry.id} entry={entry} live={live} />
          ))}
          {entries.length === 0 && !error && (
            <Text size="sm" c="dimmed">
              {live ? 'Nothing yet. Output appears here as it is written.' : 'No output.'}
            </Text>
          )}
          {/* An error with no reason is a lost connection, which the page reports already. */}
          {reasonOf(error) && <RefusalNotice error={error} />}
          {children}
        </div>
      </div>
      {plan.length > 0 && <Plan steps={plan} />}
    </>
  );
}

const STEPS: Record<string, MarkStyle & { label: string }> = {
  in_progress: { icon: IconPercentage50, tone: 'live', label: 'In progress' },
  completed: { icon: IconCircleCheck, tone: 'good', label: 'Completed' },
};

function Plan({ steps }: { steps: PlanStep[] }) {
  return (
    <ol className={classes.plan} aria-label="The agent's plan" tabIndex={0}>
      {steps.map(({ text, status }, index) => (
        <li key={index}>
          <Mark {...(STEPS[status] ?? { icon: IconCircle, label: 'Pending' })} />
          {text}
        </li>
      ))}
    </ol>
  );
}

const NEAR_THE_END = 40;

/** Keeps the end in view as the content grows, unless the reader has scrolled up. */
function useStickToEnd() {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const scroller = ref.current;
    if (!scroller?.firstElementChild) return undefined;
    let height = 0;
    const observer = new ResizeObserver(() => {
      const wasAtEnd = scroller.scrollTop + scroller.clientHeight >= height - NEAR_THE_END;
      height = scroller.scrollHeight;
      // Whoever has just opened a tool call wants to read it from its top.
      const reading = scroller.querySelector('details[open] > summary:hover');
      if (wasAtEnd && !reading) scroller.scrollTop = height;
    });
    observer.observe(scroller.firstElementChild);
    return () => observer.disconnect();
  }, []);
  return ref;
}
