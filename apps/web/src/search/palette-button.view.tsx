import { ActionIcon } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useNavigate, useParams } from '@tanstack/react-router';
import { lazy, Suspense } from 'react';
import { hasRole, useCaller } from '../api/caller.hook.js';
import { actOn, type OnePress } from '../cards/bulk-actions.js';
import { useStore } from '../design/store.js';
import { placesOf } from './destinations.js';
import { openOverlay, openPalette, overlay, type Page } from './palette.js';
import { cardsInHand } from './selection.js';
import { useKeys } from './shortcuts.hook.js';

const Palette = lazy(() => import('./palette.dialog.js'));
const KeySheet = lazy(() => import('./shortcuts.dialog.js'));

/** The palette's button, and the keys that work on every page. */
export function Finder() {
  const { project, card } = useParams({ strict: false });
  const caller = useCaller();
  const navigate = useNavigate();
  const open = useStore(overlay);

  function inHand() {
    if (!project || !hasRole(caller, project, 'member')) return [];
    return card ? [card] : cardsInHand();
  }
  const pick = (page: Page) => () => {
    if (page === 'commands' || inHand().length > 0) openPalette(page, inHand());
  };
  const act = (name: OnePress) => () => void actOn(inHand(), name);
  useKeys({
    ...Object.fromEntries(
      placesOf(caller, project).flatMap(({ key, to }) =>
        key ? [[key, () => void navigate({ to })]] : [],
      ),
    ),
    palette: pick('commands'),
    sheet: () => openOverlay('keys'),
    move: pick('move'),
    assign: pick('assign'),
    priority: pick('priority'),
    tag: pick('tag'),
    run: act('run'),
    stop: act('stop'),
    archive: act('archive'),
  });

  return (
    <>
      <ActionIcon
        aria-label="Search and commands"
        title="Search and commands (Ctrl+K or ⌘K)"
        onMouseDown={(event) => event.preventDefault()}
        onClick={pick('commands')}
      >
        <IconSearch size={16} />
      </ActionIcon>
      <Suspense>
        {open === 'keys' && <KeySheet />}
        {typeof open === 'object' && <Palette key={open.page} {...open} project={project} />}
      </Suspense>
    </>
  );
}
