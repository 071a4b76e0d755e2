import { readFileSync } from 'node:fs';
import { packagePath } from '#installation';
import { loadProgram } from '../src/command-groups.js';
import { EXAMPLES, FIRST_STEPS } from '../src/help/examples.js';
import { descendantsOf, pathOf } from '../src/help/program.js';

/** The commands that do something, unlike a group that only holds others. */
const runnable = (program) => descendantsOf(program).filter((one) => one._actionHandler);
const wordsOf = (example) =>
  example
    .split(/ (?:\||>|&&) /)[0]
    .match(/"[^"]*"|\S+/g)
    .map((word) => word.replaceAll('"', ''));

/** The command that a line would run. */
async function parse(line) {
  const program = await loadProgram(wordsOf(line));
  let ran;
  for (const command of runnable(program)) command.action(() => void (ran = pathOf(command)));
  await program.parseAsync(wordsOf(line), { from: 'user' });
  return ran;
}

let commands;
beforeAll(async () => (commands = runnable(await loadProgram([]))));

test('every command has an example, which ends its help', () => {
  expect(Object.keys(EXAMPLES).sort()).toEqual(commands.map(pathOf).sort());
  for (const command of commands) {
    expect(command.helpInformation()).toContain(`Examples:\n  yardmaster ${pathOf(command)}`);
  }
});

test('every example parses, as the command that it is an example of', async () => {
  for (const [path, examples] of Object.entries(EXAMPLES)) {
    for (const example of examples) expect(await parse(example)).toBe(path);
  }
  for (const step of FIRST_STEPS) expect(await parse(step)).toBeDefined();
});

test.each([
  ['card wacth C-1', 'did you mean watch?'],
  ['card create C x', 'did you mean card add?'],
  ['watch C-1', 'did you mean card watch?'],
  ['card log C-1 --folow', 'did you mean --follow?'],
  ['card xyzzy', 'see `yardmaster card --help`.'],
])('%s is answered with: %s', async (line, remedy) => {
  await expect(parse(line)).rejects.toThrow(remedy);
});

describe('docs/cli.md', () => {
  const page = readFileSync(packagePath('docs/cli.md'), 'utf8');
  const tables = page.match(/^\| Command .*\n(\|.*\n)+/gm);
  const usages = [...tables.join('').matchAll(/^\| (`.*?) \| /gm)].flatMap(
    ([, cell]) => cell.match(/(?<=^`|, `)[a-z][^`]*/g) ?? [],
  );
  const flagsIn = (text) =>
    text.replace(/--\[no-\]([\w-]+)/g, '--$1 --no-$1').match(/--[a-z][\w-]*/g) ?? [];
  const commandOf = (usage) =>
    commands.findLast((one) => `${usage} `.startsWith(`${pathOf(one)} `));

  test('has a row for every command, and names its options in the same section', () => {
    const missing = commands.flatMap((command) => {
      const usage = usages.find((each) => commandOf(each) === command);
      if (!usage) return [pathOf(command)];
      const section = page.split(/^## /m).filter((text) => text.includes(`\`${usage}\``));
      const named = flagsIn(section.join());
      const absent = command.options.filter(({ long }) => !named.includes(long));
      return absent.map(({ long }) => `${pathOf(command)} ${long}`);
    });
    expect(missing).toEqual([]);
  });

  test('has no row for a command or an option that does not exist', () => {
    const invented = usages.filter((usage) => {
      const flags = commandOf(usage)?.options.map(({ long }) => long);
      return !flags || flagsIn(usage).some((flag) => !flags.includes(flag));
    });
    expect(invented).toEqual([]);
  });
});
