/* eslint-disable no-control-regex -- Control characters are what this file is about. */

/**
 * Matches operating system commands, control sequences (even one that is cut off at the end) and
 * short escapes.
 */
const ESCAPES = /\x1b(?:\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\[[0-?]*[ -/]*(?:[@-~]|$)|[ -/]*[0-~]|$)/g;
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/g;

/** Returns what a terminal would show in the end, such as a progress bar's last state. */
export function plainText(output: string) {
  return output
    .replace(ESCAPES, '')
    .replace(UNPRINTABLE, '')
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .trimEnd();
}
