import { createClient } from '@connectrpc/connect';
import { useQuery } from '@connectrpc/connect-query';
import { useDebouncedCallback } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { createContext, type ReactNode, use, useEffect, useState } from 'react';
import { DemoService } from '#browser-contracts/demo/v1/demo';
import { type Activity, TranscriptService } from '#browser-contracts/fleet/v1/transcript';
import { transport } from '../api/clients.js';
import { useStream } from '../api/stream.hook.js';
import { useProject } from '../projects/project.hook.js';
import { BACKSTOP_MS } from '../projects/watch.hook.js';

// What a face shows from other services than the board. Each face that is drawn says what it
// wants, and one stream and one query serve them all.

const transcripts = createClient(TranscriptService, transport);

/** Scrolling asks nothing until it rests. */
const SETTLE_MS = 150;
const MOST_WANTED = 200;

/** Says that an id is wanted, until the function that it returns is called. */
type Want = (id: string) => () => void;

function useWanted() {
  const [ids, setIds] = useState<string[]>([]);
  const settle = useDebouncedCallback((wishes: Set<{ id: string }>) => {
    const wanted = new Set(Array.from(wishes, ({ id }) => id));
    setIds([...wanted].slice(0, MOST_WANTED).sort());
  }, SETTLE_MS);
  const [want] = useState((): Want => {
    const wishes = new Set<{ id: string }>();
    return (id) => {
      const wish = { id };
      settle(wishes.add(wish));
      return () => {
        wishes.delete(wish);
        settle(wishes);
      };
    };
  });
  return [ids, want] as const;
}

const Activities = createContext<{ want: Want; known: Activity[] } | undefined>(undefined);
const Videos = createContext<{ want: Want; known: string[] } | undefined>(undefined);

export function Glances({ children }: { children: ReactNode }) {
  const { key: project } = useProject().project;
  const [jobs, wantJob] = useWanted();
  const [cards, wantCard] = useWanted();
  const [activities, setActivities] = useState<Activity[]>([]);
  // A demo moves no card, so the project's stream says nothing of it.
  const { data } = useQuery(
    DemoService.method.findVideos,
    { project, cards },
    { enabled: cards.length > 0, refetchInterval: BACKSTOP_MS, placeholderData: keepPreviousData },
  );
  const onNews = (news: Activity[], first: boolean) =>
    setActivities((old) => [
      ...news,
      ...old.filter(({ job }) => !first && !news.some((each) => each.job === job)),
    ]);
  return (
    <Activities value={{ want: wantJob, known: activities }}>
      <Videos value={{ want: wantCard, known: data?.cards ?? [] }}>{children}</Videos>
      {jobs.length > 0 && (
        <Stream key={jobs.join()} project={project} jobs={jobs} onNews={onNews} />
      )}
    </Activities>
  );
}

interface StreamProps {
  project: string;
  jobs: string[];
  onNews: (news: Activity[], first: boolean) => void;
}

function Stream({ project, jobs, onNews }: StreamProps) {
  useStream(
    (signal) => transcripts.watchActivity({ project, jobs }, { signal }),
    ({ activities }, first) => onNews(activities, first),
  );
  return null;
}

export function useActivity(job: string) {
  const { want, known } = use(Activities) ?? {};
  useEffect(() => want?.(job), [want, job]);
  return known?.find((activity) => activity.job === job);
}

export function useHasVideo(card: string) {
  const { want, known } = use(Videos) ?? {};
  useEffect(() => want?.(card), [want, card]);
  return known?.includes(card);
}
