import { Kbd } from '@mantine/core';
import classes from './palette.module.css';

/**
 * Every shortcut, as the dialog lists it. A space separates key presses, and `Mod` is Ctrl or ⌘.
 */
export const SHORTCUTS = {
  Anywhere: {
    palette: ['Search and commands', 'Mod+K'],
    sheet: ['These keys', '?'],
    needs: ['Go to Needs me', 'G N'],
    fleet: ['Go to the fleet', 'G F'],
    board: ['Go to the board', 'G B'],
    train: ['Go to the merge train', 'G T'],
    releases: ['Go to releases', 'G R'],
    insights: ['Go to insights', 'G I'],
    archived: ['Go to the archive', 'G A'],
    settings: ['Go to settings', 'G S'],
  },
  'On the board': {
    create: ['New card', 'C'],
    filter: ['Filter', '/'],
    group: ['Group by epic', 'Shift+E'],
    down: ['Next card', 'J', '↓'],
    up: ['Previous card', 'K', '↑'],
    left: ['Column to the left', 'H', '←'],
    right: ['Column to the right', 'L', '→'],
    open: ['Open the card', 'Enter'],
    select: ['Select the card', 'X'],
    selectColumn: ['Select its column', 'Shift+X'],
    deselect: ['Select nothing', 'Escape'],
  },
  'The focused card': {
    moveDown: ['Move down', 'Shift+J', 'Shift+↓'],
    moveUp: ['Move up', 'Shift+K', 'Shift+↑'],
    moveLeft: ['Move left', 'Shift+H', 'Shift+←'],
    moveRight: ['Move right', 'Shift+L', 'Shift+→'],
  },
  'The selected, focused or open cards': {
    move: ['Move to…', 'M'],
    assign: ['Assign to…', 'A'],
    priority: ['Set priority…', 'P'],
    tag: ['Tag…', 'T'],
    run: ['Run', 'Shift+R'],
    stop: ['Stop', 'Shift+S'],
    archive: ['Archive', 'Shift+A'],
  },
} as const;

type NamesOf<Group> = Group extends unknown ? keyof Group : never;
export type ShortcutName = NamesOf<(typeof SHORTCUTS)[keyof typeof SHORTCUTS]>;

export const BINDINGS = Object.fromEntries(
  Object.values(SHORTCUTS).flatMap((group) => Object.entries(group)),
) as Record<ShortcutName, [label: string, key: string, ...others: string[]]>;

const MOD = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

export function KeyCaps({ keys }: { keys: string }) {
  return (
    <span className={classes.keys}>
      {keys
        .replace('Mod', MOD)
        .replace(' ', '+then+')
        .split('+')
        .map((key) => (key === 'then' ? key : <Kbd key={key}>{key}</Kbd>))}
    </span>
  );
}
