import { useQuery } from '@connectrpc/connect-query';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { SearchService } from '#browser-contracts/board/v1/search';
import { TypeMark } from '../cards/card-marks.view.js';
import type { PaletteCommand } from './palette.js';

const DEBOUNCE_MS = 80;

/**
 * Returns the cards that a search finds. While `stale` is true, they are the results of an earlier
 * text.
 */
export function useHits(typed: string) {
  const navigate = useNavigate();
  const [query] = useDebouncedValue(typed, DEBOUNCE_MS);
  const { data, error, isFetching } = useQuery(
    SearchService.method.searchCards,
    { query },
    { enabled: query !== '', placeholderData: keepPreviousData, gcTime: 0 },
  );
  const hits = (typed ? (data?.hits ?? []) : []).map(
    ({ key, project, title, type, archived, excerpt }): PaletteCommand => ({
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
