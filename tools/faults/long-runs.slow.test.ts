import { execa } from 'execa';
import { packagePath } from '#installation';

it.each([1, 2, 3, 4, 5])(
  'keeps every promise through 200 cards and 40 faults, with seed %i',
  async (seed) => {
    const args = ['--seed', `${seed}`, '--cards', '200', '--faults', '40', '--json'];
    const main = packagePath('tools/faults/main.ts');
    const { stdout, stderr } = await execa(
      process.execPath,
      ['--import', packagePath('tools/typescript.js'), main, ...args],
      { reject: false },
    );
    if (!stdout) throw new Error(stderr);
    expect(JSON.parse(stdout)).toMatchObject({ cards: 200, faults: 40, violations: [] });
  },
  30 * 60_000,
);
