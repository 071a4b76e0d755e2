import { useQuery } from '@connectrpc/connect-query';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { SearchService } from '#browser-contracts/board/v1/search';
import { TypeMark } from '../cards/card-marks.view.js';
import type { Command } from './palette.js';

const TYPING_PAUSE_MS = 80;

/** The cards that a search finds. While `stale`, they are those of what was typed before. */
export function useHits(typed: string) {
  const navigate = useNavigate();
  const [query] = useDebouncedValue(typed, TYPING_PAUSE_MS);
  const { data, error, isFetching } = useQuery(
    SearchService.method.searchCards,
    { query },
    { enabled: query !== '', placeholderData: keepPreviousData, gcTime: 0 },
  );
  const hits = (typed ? (data?.hits ?? []) : []).map(
    ({ key, project, title, type, archived, excerpt }): Command => ({
      id: key,
      group: data?.more ? 'Cards (add a word to see others)' : 'Cards',
      label: title,
      mark: <TypeMark type={type} />,
      detail: excerpt,
      aside: archived ? `Archived · ${key}` : key,
      run: () =>
        void navigate({ to: '/projects/$project/cards/$card', params: { project, card: key } }),
    }),
  );
  return { hits, error, stale: typed !== '' && (query !== typed || isFetching) };
}
