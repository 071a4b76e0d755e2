import stringWidth from 'string-width';
import { table } from '../../src/terminal/table.js';

const { isTTY, columns } = process.stdout;
const terminal = (columns) => Object.assign(process.stdout, { isTTY: columns > 0, columns });
beforeEach(() => (process.env.NO_COLOR = '1'));
afterEach(() => Object.assign(process.stdout, { isTTY, columns }));

test('columns line up after wide characters, emoji and escapes that are spelt out', () => {
  terminal(0);
  const rows = ['日本語', '👩‍👩‍👧', 'e\u0301', '\u001b[2J', 'a\nb'].map((text) => [text, '|']);

  expect(table(rows).split('\n')).toEqual([
    '日本語     |',
    '👩‍👩‍👧         |',
    'e\u0301          |',
    '\\u001b[2J  |',
    'a b        |',
  ]);
});

test.each([30, 50, 80, 120])('no title is lost in %i columns, and no line is longer', (width) => {
  terminal(width);
  for (const title of [
    'Add a dark theme '.repeat(9),
    '暗い🎨'.repeat(40),
    `a ${'w'.repeat(200)}`,
  ]) {
    const text = table([
      ['CARD', 'COLUMN', 'STATE', 'TITLE'],
      ['C-1', 'in_progress', 'waits: dependency', title],
    ]);

    expect(text.replace(/\s/g, '')).toContain(title.replace(/\s/g, ''));
    for (const line of text.split('\n')) expect(stringWidth(line)).toBeLessThanOrEqual(width);
  }
});

test('a time is relative on a terminal, and a date when piped', () => {
  const rows = [[new Date(Date.now() - 300_000)], [new Date(Date.now() + 7_200_000)]];
  terminal(80);
  expect(table(rows)).toBe('5 min ago\nin 2 h');
  terminal(0);
  expect(table(rows)).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d\n/);
});
