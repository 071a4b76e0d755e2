import { Button, Title } from '@mantine/core';
import {
  type Icon,
  IconArrowRight,
  IconClick,
  IconDots,
  IconGitPullRequest,
  IconMessage,
  IconMessageCheck,
  IconMessageQuestion,
  IconNote,
  IconPencil,
  IconPlayerPause,
  IconPlus,
  IconPoint,
  IconRobot,
} from '@tabler/icons-react';
import { useState } from 'react';
import type { HistoryEntry } from '#browser-contracts/board/v1/card';
import { ConversationService } from '#browser-contracts/board/v1/card_service';
import { useAllPages } from '../api/paging.hook.js';
import { LoadingOrError } from '../design/empty-state.view.js';
import { Markdown } from '../design/markdown.view.js';
import { Sentence } from '../design/sentence.view.js';
import { TimeAgo } from '../design/time.view.js';
import classes from './conversation.module.css';

/** A kind with a verb is a message, in Markdown. The others are routine one-line entries. */
const KINDS: Record<string, { Glyph: Icon; verb?: string }> = {
  comment: { Glyph: IconMessage, verb: 'commented' },
  note: { Glyph: IconNote, verb: 'left a note' },
  question: { Glyph: IconMessageQuestion, verb: 'asked' },
  answer: { Glyph: IconMessageCheck, verb: 'answered' },
  created: { Glyph: IconPlus },
  moved: { Glyph: IconArrowRight },
  edited: { Glyph: IconPencil },
  action: { Glyph: IconClick },
  round: { Glyph: IconRobot },
  pull_request: { Glyph: IconGitPullRequest },
  parked: { Glyph: IconPlayerPause },
};

const STEP = 100;
/** A long run of routine entries is folded but for the last few, which show the latest state. */
const KEPT_OF_A_RUN = 4;
const FEWEST_FOLDED = 3;

const isRoutine = ({ kind }: HistoryEntry) => !KINDS[kind]?.verb;

/** Groups consecutive routine entries into runs. Each message is a run of its own. */
function runsOf(entries: HistoryEntry[]) {
  const runs: HistoryEntry[][] = [];
  for (const entry of entries) {
    const last = runs.at(-1);
    if (isRoutine(entry) && last?.every(isRoutine)) last.push(entry);
    else runs.push([entry]);
  }
  return runs;
}

export function History({ card }: { card: string }) {
  const query = useAllPages(ConversationService.method.listHistory, { card });
  const [shown, setShown] = useState(STEP);
  const entries = query.data?.pages.flatMap((page) => page.entries);
  if (!entries) return <LoadingOrError what="The history" error={query.error} />;
  return (
    <section aria-label="History">
      <Title order={2} fz="sm" mb={8}>
        History
      </Title>
      {entries.length > shown && (
        <Button variant="subtle" color="gray" onClick={() => setShown(shown + STEP)}>
          Show earlier ({entries.length - shown})
        </Button>
      )}
      <ol>
        {runsOf(entries.slice(-shown)).map((run) => (
          <Run key={run[0]?.id} entries={run} />
        ))}
      </ol>
    </section>
  );
}

function Run({ entries }: { entries: HistoryEntry[] }) {
  const [unfolded, setUnfolded] = useState(false);
  const earlier = entries.length - KEPT_OF_A_RUN;
  const folded = unfolded || earlier < FEWEST_FOLDED ? 0 : earlier;
  return (
    <>
      {folded > 0 && (
        <li>
          <Button
            variant="subtle"
            color="gray"
            fw={400}
            leftSection={<IconDots size={14} />}
            onClick={() => setUnfolded(true)}
          >
            Show {folded} more steps
          </Button>
        </li>
      )}
      {entries.slice(folded).map((entry) => (
        <Entry key={entry.id} entry={entry} />
      ))}
    </>
  );
}

function Entry({ entry: { kind, author, text, time } }: { entry: HistoryEntry }) {
  const { Glyph, verb } = KINDS[kind] ?? { Glyph: IconPoint };
  const line = (
    <div className={classes.event}>
      <Glyph size={14} aria-hidden />
      <p>
        {verb ? (
          <>
            <b dir="auto">{author?.name}</b> {verb}
          </>
        ) : (
          <Sentence text={text} />
        )}
      </p>
      {!verb && author?.kind !== 'system' && <bdi>{author?.name} ·</bdi>}
      <TimeAgo time={time} />
    </div>
  );
  if (!verb) return <li>{line}</li>;
  return (
    <li className={classes.comment}>
      {line}
      <Markdown text={text} />
    </li>
  );
}
