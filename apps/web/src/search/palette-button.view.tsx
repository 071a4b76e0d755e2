import { ActionIcon } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useNavigate, useParams } from '@tanstack/react-router';
import { lazy, Suspense } from 'react';
import { hasRole, useCaller } from '../api/caller.hook.js';
import { actOn, type SimpleAction } from '../cards/bulk-actions.js';
import { useStore } from '../design/store.js';
import { destinationsOf } from './destinations.js';
import { openOverlay, openPalette, overlay, type PalettePage } from './palette.js';
import { targetCards } from './selection.js';
import { useShortcuts } from './shortcuts.hook.js';

const Palette = lazy(() => import('./palette.dialog.js'));
const ShortcutsDialog = lazy(() => import('./shortcuts.dialog.js'));

/** Shows the palette's button, and binds the shortcuts that work on every page. */
export function PaletteButton() {
  const { project, card } = useParams({ strict: false });
  const caller = useCaller();
  const navigate = useNavigate();
  const open = useStore(overlay);

  function cardsToActOn() {
    if (!project || !hasRole(caller, project, 'member')) return [];
    return card ? [card] : targetCards();
  }
  const pick = (page: PalettePage) => () => {
    if (page === 'commands' || cardsToActOn().length > 0) openPalette(page, cardsToActOn());
  };
  const act = (name: SimpleAction) => () => void actOn(cardsToActOn(), name);
  useShortcuts({
    ...Object.fromEntries(
      destinationsOf(caller, project).flatMap(({ key, to }) =>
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
        {open === 'keys' && <ShortcutsDialog />}
        {typeof open === 'object' && <Palette key={open.page} {...open} project={project} />}
      </Suspense>
    </>
  );
}
