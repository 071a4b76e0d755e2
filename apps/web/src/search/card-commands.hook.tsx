import type { MessageInitShape } from '@bufbuild/protobuf';
import { useQuery } from '@connectrpc/connect-query';
import { type Card, CardSchema } from '#browser-contracts/board/v1/card';
import { CardService } from '#browser-contracts/board/v1/card_service';
import { WorkflowService } from '#browser-contracts/board/v1/workflow';
import { cards, maskOf } from '../api/clients.js';
import { useHolders } from '../cards/assignees.hook.js';
import { actOn, type Deed } from '../cards/bulk-actions.js';
import { moveCard } from '../cards/card-commands.js';
import { PRIORITIES, PriorityMark } from '../cards/card-marks.view.js';
import { capitalised, counted } from '../design/words.js';
import { type Command, openPalette, type Page } from './palette.js';
import { BINDINGS, Keys } from './shortcuts.js';

const edit = (done: string, change: (card: Card) => MessageInitShape<typeof CardSchema>): Deed => ({
  done,
  send(card) {
    const fields = change(card);
    const updateMask = maskOf(CardSchema, fields);
    return cards.updateCard({ card: card.key, version: card.version, fields, updateMask });
  },
});

/** What can be done with these cards, or the choices of one such command. */
export function useCardCommands(project: string, keys: string[], page: Page, typed: string) {
  const holders = useHolders(project, page === 'assign');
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

  const group = card ?? counted(keys.length, 'card');
  const choice = (id: string, label: string, deed: Deed): Command => ({
    id,
    group,
    label,
    run: () => void actOn(keys, deed),
  });
  const named = (name: keyof typeof BINDINGS) => ({
    id: name,
    group,
    label: BINDINGS[name][0],
    aside: <Keys keys={BINDINGS[name][1]} />,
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

  const pages: Record<Page, () => Command[]> = {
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
      ...holders.map((assignee) => ({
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
