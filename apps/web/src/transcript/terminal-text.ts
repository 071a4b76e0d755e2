/* eslint-disable no-control-regex -- Control characters are what this file is about. */

/** Operating system commands, control sequences (one cut off at the end too) and short escapes. */
const ESCAPES = /\x1b(?:\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\[[0-?]*[ -/]*(?:[@-~]|$)|[ -/]*[0-~]|$)/g;
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/g;

/** What a terminal would be left showing, less the colours. Of a progress bar, its last state. */
export function plainText(output: string) {
  return output
    .replace(ESCAPES, '')
    .replace(UNPRINTABLE, '')
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .trimEnd();
}
