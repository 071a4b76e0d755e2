import { useQuery } from '@connectrpc/connect-query';
import { useMantineColorScheme } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import type { Card } from '#browser-contracts/board/v1/card';
import { CardService } from '#browser-contracts/board/v1/card_service';
import { SearchService } from '#browser-contracts/board/v1/search';
import { WorkflowService } from '#browser-contracts/board/v1/workflow';
import { useCaller } from '../api/caller.hook.js';
import { useAssignees } from '../cards/assignees.hook.js';
import { actOn, type BulkAction } from '../cards/bulk-actions.js';
import { type CardChange, moveCard, updateCard } from '../cards/card-commands.js';
import { PRIORITIES, PriorityMark, TypeMark } from '../cards/card-marks.view.js';
import { capitalised, countOf } from '../design/words.js';
import { useProjects } from '../projects/project.hook.js';
import { destinationsOf } from './destinations.js';
import { openOverlay, openPalette, type PaletteCommand, type PalettePage } from './palette.js';
import { BINDINGS, KeyCaps } from './shortcuts.js';

const edit = (done: string, change: (card: Card) => CardChange): BulkAction => ({
  done,
  send: (card) => updateCard(card.key, card.version, change(card)),
});

/** Returns the commands for these cards, or the choices of the command that `page` names. */
export function useCardCommands(project: string, keys: string[], page: PalettePage, typed: string) {
  const assignees = useAssignees(project, page === 'assign');
  const columns = useQuery(
    WorkflowService.method.getWorkflow,
    { project },
    { enabled: page === 'move' },
  ).data?.workflow?.columns;
  const card = keys.length === 1 ? keys[0] : undefined;
  const gates = useQuery(
    CardService.method.getDestinations,
    { card },
    { enabled: page === 'move' && card !== undefined, gcTime: 0 },
  ).data?.destinations;
  const tags = useQuery(CardService.method.getCard, { card: keys[0] }, { enabled: page === 'tag' })
    .data?.tags;

  const group = card ?? countOf(keys.length, 'card');
  const choice = (id: string, label: string, action: BulkAction): PaletteCommand => ({
    id,
    group,
    label,
    run: () => void actOn(keys, action),
  });
  const named = (name: keyof typeof BINDINGS) => ({
    id: name,
    group,
    label: BINDINGS[name][0],
    aside: <KeyCaps keys={BINDINGS[name][1]} />,
  });
  const tagging = (tag: string) =>
    choice(
      `+${tag}`,
      `Add ${tag}`,
      edit(`tagged ${tag}`, (each) => ({ tags: [...each.tags, tag] })),
    );
  const untagging = (tag: string) =>
    choice(
      `-${tag}`,
      `Remove ${tag}`,
      edit(`rid of the tag ${tag}`, (each) => ({ tags: each.tags.filter((own) => own !== tag) })),
    );

  const pages: Record<PalettePage, () => PaletteCommand[]> = {
    commands: () => [
      ...(['move', 'assign', 'priority', 'tag'] as const).map((next) => ({
        ...named(next),
        staysOpen: true,
        run: () => openPalette(next, keys),
      })),
      ...(['run', 'stop', 'archive'] as const).map((name) => ({
        ...named(name),
        run: () => void actOn(keys, name),
      })),
    ],
    move: () =>
      (columns ?? []).map((to) => ({
        ...choice(to.slug, to.name, {
          done: `moved to ${to.name}`,
          send: (each) => moveCard(each, to),
        }),
        detail: gates?.find(({ column }) => column === to.slug)?.refusal?.message,
      })),
    assign: () => [
      ...assignees.map((assignee) => ({
        ...choice(
          assignee.who.value,
          assignee.name,
          edit(`assigned to ${assignee.name}`, () => ({ assignee })),
        ),
        aside: capitalised(assignee.who.case),
      })),
      choice(
        '',
        'Nobody',
        edit('unassigned', () => ({ assignee: undefined })),
      ),
    ],
    priority: () =>
      Object.keys(PRIORITIES).map((priority) => ({
        ...choice(
          priority,
          capitalised(priority),
          edit(`given ${priority} priority`, () => ({ priority })),
        ),
        mark: <PriorityMark priority={priority} />,
      })),
    tag: () => {
      const tag = typed.toLowerCase();
      return tag ? [tagging(tag), untagging(tag)] : (tags ?? []).map(untagging);
    },
  };
  return keys.length > 0 ? pages[page]() : [];
}

/** The commands that need no card. */
export function useNavigationCommands(project?: string): PaletteCommand[] {
  const navigate = useNavigate();
  const { projects = [] } = useProjects();
  const { toggleColorScheme } = useMantineColorScheme();
  return [
    ...destinationsOf(useCaller(), project).map(({ name, to, key }) => ({
      id: to,
      group: 'Go to',
      label: name,
      aside: key && <KeyCaps keys={BINDINGS[key][1]} />,
      run: () => void navigate({ to }),
    })),
    ...projects.map(({ key, name }) => ({
      id: key,
      group: 'Projects',
      label: name === key ? key : `${key} ${name}`,
      run: () => void navigate({ to: '/projects/$project', params: { project: key } }),
    })),
    { id: 'theme', group: 'Yardmaster', label: 'Switch light and dark', run: toggleColorScheme },
    {
      id: 'keys',
      group: 'Yardmaster',
      label: 'Show the keys',
      aside: <KeyCaps keys={BINDINGS.sheet[1]} />,
      run: () => openOverlay('keys'),
    },
  ];
}

const DEBOUNCE_MS = 80;

/** Returns the cards that a search finds. While `stale`, they match an earlier text. */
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
