// One gesture is one action. The first click of a double click often closes a dialog, opens a menu
// or changes a button, and the second would then act on something that the person has not seen.

/** Browsers miss some double taps, so an invisible cover catches the second tap. */
const COVER_MS = 400;
const COVER_PX = 24;

let lastClick: MouseEvent | undefined;

const isCover = ({ target }: Event) => target instanceof Element && target.matches('[data-cover]');

function swallow(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onClick(event: MouseEvent) {
  if (event.detail > 1 || isCover(event)) swallow(event);
  // A click by the keyboard or a script has a count of 0 and no position, so it is not remembered.
  else if (event.detail === 1) lastClick = event;
}

/** A second press on the same element is left alone, since it selects a word. */
function onMouseDown(event: MouseEvent) {
  if ((event.detail > 1 && event.target !== lastClick?.target) || isCover(event)) swallow(event);
}

/** An Enter that is held down would press each button that gets the focus in turn. */
function onKeyDown(event: KeyboardEvent) {
  const types = event.target instanceof HTMLTextAreaElement && !event.ctrlKey && !event.metaKey;
  if (event.repeat && event.key === 'Enter' && !types) swallow(event);
}

export function guardGestures() {
  addEventListener('click', onClick, true);
  addEventListener('mousedown', onMouseDown, true);
  addEventListener('keydown', onKeyDown, true);
}

/** Covers the position of the current click for a moment, so that a second one hits nothing. */
export function coverClick() {
  if (!lastClick || performance.now() - lastClick.timeStamp > COVER_MS) return;
  const cover = document.createElement('div');
  cover.dataset.cover = '';
  Object.assign(cover.style, {
    position: 'fixed',
    zIndex: '10000',
    left: `${lastClick.clientX - COVER_PX / 2}px`,
    top: `${lastClick.clientY - COVER_PX / 2}px`,
    width: `${COVER_PX}px`,
    height: `${COVER_PX}px`,
  });
  document.body.append(cover);
  setTimeout(() => cover.remove(), COVER_MS);
}
