// The server writes the same sentences for every client, so a remedy is often a CLI command. This
// file replaces such a command with the page that does the same.

const settings = (tab: string) => `the page Settings › ${tab}`;

/** The patterns match the command's words after `yardmaster`. The first match wins. */
const PAGES: [command: RegExp, page: string][] = [
  [/^runner (start|token|drain)/, 'the Fleet page'],
  [/^forge |^project set .*--base/, settings('Repository')],
  [
    /^project (clear-installs|set .*--(install-input|env|service|[a-z]+-host|open-internet|registry|secret-file))/,
    settings('Environment'),
  ],
  [/^project (set|try)/, settings('General')],
  [/^key (create|take-over)/, settings('API keys')],
  [/^card (edit|recheck)/, "the card's page"],
];

const REMEDY = /\b(with|from|run) `yardmaster ([^`]+)`/g;
const LEADS: Record<string, string> = { with: 'on', from: 'from', run: 'change it on' };

/** These hints are dropped, because the page or the rest of the sentence already says enough. */
const NEEDLESS = [
  /; `yardmaster [^`]*\blist\b[^`]*` shows [^.;]*/g,
  / with `yardmaster project remove [^`]*`/g,
  / \(on the command line, [^)]*\)/g,
  / with `--tag [^`]*`/g,
];

/**
 * Rewrites a sentence for the browser. A command that has no page, such as one that installs a
 * program on a runner, stays.
 */
export function forPage(sentence: string) {
  return NEEDLESS.reduce((text, hint) => text.replace(hint, ''), sentence).replace(
    REMEDY,
    (remedy, lead: string, command: string) => {
      const page = PAGES.find(([pattern]) => pattern.test(command))?.[1];
      return page ? `${LEADS[lead]} ${page}` : remedy;
    },
  );
}
