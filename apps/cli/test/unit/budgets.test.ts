import { loadProgram } from '../../src/command-groups.js';

/** The value that `project set` reads from one option. */
async function read(flag, text) {
  const args = ['project', 'set', 'C', flag, text];
  const program = await loadProgram(args);
  const set = program.commands[0].commands.find((command) => command.name() === 'set');
  set.action(() => undefined);
  await program.parseAsync(args, { from: 'user' });
  return Object.values(set.opts())[0];
}

describe.each(['--card-usd', '--project-usd'])('%s', (flag) => {
  test.each([
    ['1000', 1000],
    ['2.50', 2.5],
    ['0.125', 0.125],
    ['1000.000', 1000],
    ['none', 'none'],
  ])('reads %s as %s', async (text, value) => {
    expect(await read(flag, text)).toBe(value);
  });

  test.each([
    ['1.000', '1000'],
    ['12.500', '12500'],
    ['1,000', '1000'],
    ['1 000', '1000'],
  ])('refuses %s, which means different amounts in different countries', async (text, plain) => {
    await expect(read(flag, text)).rejects.toThrow(
      `can be misread, so write thousands as ${plain};`,
    );
  });
});
