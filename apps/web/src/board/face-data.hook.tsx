import { useQuery } from '@connectrpc/connect-query';
import { useDebouncedCallback } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { createContext, type ReactNode, use, useEffect, useState } from 'react';
import { DemoService } from '#browser-contracts/demo/v1/demo';
import { type Activity, TranscriptService } from '#browser-contracts/fleet/v1/transcript';
import { clientOf } from '../api/clients.js';
import { FALLBACK_POLL_MS } from '../api/query-client.js';
import { useStream } from '../api/stream.hook.js';
import { useProject } from '../projects/project.hook.js';

// A card's face shows data from other services than the board. Each rendered face registers its id,
// and one stream and one query fetch the data for all of them.

const transcripts = clientOf(TranscriptService);

/** Registrations are debounced, so that scrolling sends no request until it stops. */
const DEBOUNCE_MS = 150;
const MOST_IDS = 200;

/** Registers an id until the returned function is called. */
type Register = (id: string) => () => void;

function useRegisteredIds() {
  const [ids, setIds] = useState<string[]>([]);
  const publish = useDebouncedCallback((registrations: Set<{ id: string }>) => {
    const unique = new Set(Array.from(registrations, ({ id }) => id));
    setIds([...unique].slice(0, MOST_IDS).sort());
  }, DEBOUNCE_MS);
  const [register] = useState((): Register => {
    const registrations = new Set<{ id: string }>();
    return (id) => {
      const registration = { id };
      publish(registrations.add(registration));
      return () => {
        registrations.delete(registration);
        publish(registrations);
      };
    };
  });
  return [ids, register] as const;
}

const Activities = createContext<{ register: Register; known: Activity[] } | undefined>(undefined);
const Videos = createContext<{ register: Register; known: string[] } | undefined>(undefined);

export function FaceDataProvider({ children }: { children: ReactNode }) {
  const { key: project } = useProject().project;
  const [jobs, registerJob] = useRegisteredIds();
  const [cards, registerCard] = useRegisteredIds();
  const [activities, setActivities] = useState<Activity[]>([]);
  // A demo moves no card, so the project's stream says nothing of it.
  const { data } = useQuery(
    DemoService.method.findVideos,
    { project, cards },
    {
      enabled: cards.length > 0,
      refetchInterval: FALLBACK_POLL_MS,
      placeholderData: keepPreviousData,
    },
  );
  const onUpdate = (updates: Activity[], first: boolean) =>
    setActivities((old) => [
      ...updates,
      ...old.filter(({ job }) => !first && !updates.some((each) => each.job === job)),
    ]);
  return (
    <Activities value={{ register: registerJob, known: activities }}>
      <Videos value={{ register: registerCard, known: data?.cards ?? [] }}>{children}</Videos>
      {jobs.length > 0 && (
        <Stream key={jobs.join()} project={project} jobs={jobs} onUpdate={onUpdate} />
      )}
    </Activities>
  );
}

interface StreamProps {
  project: string;
  jobs: string[];
  onUpdate: (updates: Activity[], first: boolean) => void;
}

function Stream({ project, jobs, onUpdate }: StreamProps) {
  useStream(
    (signal) => transcripts.watchActivity({ project, jobs }, { signal }),
    ({ activities }, first) => onUpdate(activities, first),
  );
  return null;
}

export function useActivity(job: string) {
  const { register, known } = use(Activities) ?? {};
  useEffect(() => register?.(job), [register, job]);
  return known?.find((activity) => activity.job === job);
}

export function useHasVideo(card: string) {
  const { register, known } = use(Videos) ?? {};
  useEffect(() => register?.(card), [register, card]);
  return known?.includes(card);
}
