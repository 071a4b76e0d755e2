import { useEffect, useEffectEvent, useRef } from 'react';
import { overlay } from './palette.js';
import { BINDINGS, type ShortcutName } from './shortcuts.js';

const ARROWS: Record<string, string> = {
  ArrowDown: '↓',
  ArrowUp: '↑',
  ArrowLeft: '←',
  ArrowRight: '→',
};
/** Only these repeat while a key is held. Otherwise Archive would go on to card after card. */
const REPEATING: ShortcutName[] = ['down', 'up', 'left', 'right', 'moveDown', 'moveUp'];
const SEQUENCE_MS = 1500;
const TYPING = 'input:not([type=checkbox]), textarea, select, video, [contenteditable=true]';
/** An open dialog or menu, and a keyboard drag, have their own keys and turn shortcuts off. */
const BUSY = '[aria-modal=true], [role=menu]:focus-within, [data-lifted]';

function pressOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent) {
  // Shift is ignored for these signs, because whether they need it depends on the keyboard's
  // layout.
  const shifted = shiftKey && !/^[?/]$/.test(key);
  const name = ARROWS[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  return `${ctrlKey || metaKey ? 'Mod+' : ''}${shifted ? 'Shift+' : ''}${name}`;
}

/** Binds shortcuts. In a text field only those with Ctrl or ⌘ work, because they type nothing. */
export function useShortcuts(handlers: Partial<Record<ShortcutName, () => void>>) {
  const goAt = useRef(-Infinity);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // A browser that fills in a form sends events with no key.
    if (!event.key || event.altKey || event.isComposing) return;
    if (overlay.get() || document.querySelector(BUSY)) return;
    const press = pressOf(event);
    if ((event.target as Element).closest(TYPING) && !press.startsWith('Mod+')) return;

    const keys = event.timeStamp - goAt.current < SEQUENCE_MS ? `G ${press}` : press;
    goAt.current = press === 'G' ? event.timeStamp : -Infinity;
    const names = Object.keys(handlers) as ShortcutName[];
    const name = names.find((each) => BINDINGS[each].includes(keys, 1));
    if (!name || event.defaultPrevented) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(name)) handlers[name]?.();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
