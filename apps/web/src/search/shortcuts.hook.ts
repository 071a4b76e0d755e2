import { useEffect, useEffectEvent, useRef } from 'react';
import { BINDINGS, type KeyName } from './shortcuts.js';
import { overlay } from './palette.js';

const ARROWS: Record<string, string> = {
  ArrowDown: '↓',
  ArrowUp: '↑',
  ArrowLeft: '←',
  ArrowRight: '→',
};
/** Any other key acts once when it is held down: Archive would go on to card after card. */
const REPEATING: KeyName[] = ['down', 'up', 'left', 'right', 'moveDown', 'moveUp'];
const SEQUENCE_MS = 1500;
const TYPING = 'input:not([type=checkbox]), textarea, select, video, [contenteditable=true]';
/** An open dialog or menu, and a card that the keyboard is dragging, have keys of their own. */
const BUSY = '[aria-modal=true], [role=menu]:focus-within, [data-lifted]';

function pressOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent) {
  // Which signs take Shift depends on the keyboard's layout.
  const shifted = shiftKey && !/^[?/]$/.test(key);
  const name = ARROWS[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  return `${ctrlKey || metaKey ? 'Mod+' : ''}${shifted ? 'Shift+' : ''}${name}`;
}

/** Only a key with Ctrl or ⌘, which types nothing, is heard in a field. */
export function useKeys(handlers: Partial<Record<KeyName, () => void>>) {
  const goAt = useRef(-Infinity);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // A browser that fills in a form sends events with no key.
    if (!event.key || event.altKey || event.isComposing) return;
    if (overlay.get() || document.querySelector(BUSY)) return;
    const press = pressOf(event);
    if ((event.target as Element).closest(TYPING) && !press.startsWith('Mod+')) return;

    const keys = event.timeStamp - goAt.current < SEQUENCE_MS ? `G ${press}` : press;
    goAt.current = press === 'G' ? event.timeStamp : -Infinity;
    const names = Object.keys(handlers) as KeyName[];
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
