export const MARKUP = '<img src=//example.invalid/x data-injected>';
const LONG_WORD = 'W'.repeat(90);
const OVERRIDE = '\u202e';

/** The text ends in a right-to-left override that is never closed, which reverses what follows. */
export const ODD_LINE = `שלום ${MARKUP} ${LONG_WORD} ${OVERRIDE}cba`;
export const ODD_TEXT = [
  `<script data-injected>alert(1)</script> \u001b[31m\u0007\b مرحبا`,
  '![picture](https://example.invalid/x.png) [link](javascript:alert(1))',
  ODD_LINE,
].join('\n\n');

/** What the odd text has done to the page as it stands. */
export const damageTo = (page): Promise<string[]> =>
  page.evaluate(findDamage, { word: LONG_WORD.slice(0, 20), override: OVERRIDE });

/** Runs in the page. */
function findDamage({ word, override }) {
  const found = new Set<string>();
  const report = (what, element) =>
    found.add(`${what}: <${element.localName} class="${element.getAttribute('class')}">`);

  for (const element of document.querySelectorAll('[data-injected], [href^="javascript:"]')) {
    report('Became markup', element);
  }
  for (const element of document.querySelectorAll('html, main, [role=dialog]')) {
    if (element.scrollWidth > element.clientWidth) report('Scrolls sideways', element);
  }

  function checkWidth(node) {
    const range = document.createRange();
    range.selectNode(node);
    const text = range.getBoundingClientRect();
    for (let element = node.parentElement; element; element = element.parentElement) {
      const { display, textOverflow, overflowX } = getComputedStyle(element);
      const box = element.getBoundingClientRect();
      if (display === 'inline' || display === 'contents') continue;
      // Skip text that is truncated on purpose, or is only for a screen reader.
      if (textOverflow === 'ellipsis' || box.width <= 1) return;
      if (text.width > box.width + 1) return report('Sticks out of', element);
      if (overflowX !== 'visible') return;
    }
  }

  function checkIsolation(node) {
    let element = node.parentElement;
    const isolates = ({ display, unicodeBidi }) => display !== 'inline' || unicodeBidi !== 'normal';
    while (!isolates(getComputedStyle(element))) element = element.parentElement;
    const rest = document.createRange();
    rest.selectNodeContents(element);
    rest.setStartAfter(node);
    const inline = !/flex|grid/.test(getComputedStyle(element).display);
    if (inline && /^[^\n]*\w/.test(rest.toString())) report('Turns round the rest of', element);
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    if (!node.parentElement.checkVisibility() || node.parentElement.closest('textarea')) continue;
    if (node.nodeValue.includes(word)) checkWidth(node);
    if (node.nodeValue.endsWith(`${override}cba`)) checkIsolation(node);
  }
  return [...found];
}
