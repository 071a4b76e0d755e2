// The server words its sentences for every client, so a remedy in one is often a command. Somebody
// who reads it in a browser is sent to the page that does the same.

const settings = (tab: string) => `the page Settings › ${tab}`;

/** By the command's words after `yardmaster`. The first that matches counts. */
const PAGES: [command: RegExp, page: string][] = [
  [/^runner (start|token|drain)/, 'the Fleet page'],
  [/^forge |^project set .*--base/, settings('Repository')],
  [/^project (set|try)/, settings('General')],
  [/^key (create|take-over)/, settings('API keys')],
  [/^card (edit|recheck)/, "the card's page"],
];

const REMEDY = /\b(with|from|run) `yardmaster ([^`]+)`/g;
const LEADS: Record<string, string> = { with: 'on', from: 'from', run: 'change it on' };

/** Hints that a page needs nothing in place of: it lists things, and follows them, by itself. */
const NEEDLESS = [
  /; `yardmaster [^`]*\blist\b[^`]*` shows [^.;]*/g,
  / with `yardmaster project remove [^`]*`/g,
  / \(on the command line, [^)]*\)/g,
];

/** A command that no page stands in for, such as one to install a program on a runner, stays. */
export function forPage(sentence: string) {
  return NEEDLESS.reduce((text, hint) => text.replace(hint, ''), sentence).replace(
    REMEDY,
    (remedy, lead: string, command: string) => {
      const page = PAGES.find(([pattern]) => pattern.test(command))?.[1];
      return page ? `${LEADS[lead]} ${page}` : remedy;
    },
  );
}
