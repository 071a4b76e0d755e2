import fc from 'fast-check';
import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import {
  FILE_FORMAT,
  openWorkflowFile,
  readWorkflowFile,
  WORKFLOW_FILE_LIMIT,
  workflowSchema,
  writeWorkflowFile,
} from '#workflow';
import { workflows } from './scenarios.js';
import { accepted, preset, PRESETS, presetText } from './workflows.js';

const CLEAN = `columns:
  - name: To Do
  - name: Doing
    flags: [code_written_here]
  - name: Done
    flags: [done]
agents:
  - name: dev
playbooks:
  - kind: work
    agent: dev
    from: to_do
    to: doing
    whenGreen: true
    prompt: |
      One.
      Two.
`;
const read = (text) => accepted(readWorkflowFile(text));
const changed = (from, to) => CLEAN.replace(from, to);

test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['a BOM', `\uFEFF${CLEAN}`],
  ['comments', `# Ours\n---\n${changed('- name: Doing', '# Next\n  - name: Doing # here')}`],
  ['keys in another case', changed('whenGreen', 'When_Green').replace('columns', 'COLUMNS')],
  ['words in another case', changed('kind: work', 'kind: Work').replaceAll(': dev', ': Dev')],
  ['names for slugs', changed('to_do', 'To Do').replace('code_written_here', 'Code written here')],
  ['a quoted format', `format: '1'\n${CLEAN}`],
  ['an empty key', `${CLEAN}wip:\n`],
  ['JSON', JSON.stringify(read(CLEAN))],
])('a file with %s reads like a clean one', (_, text) => {
  expect(read(text)).toEqual(read(CLEAN));
});

test('a name that looks like a number is text', () => {
  expect(read(changed('name: Done', 'name: 1.10')).columns[2]).toMatchObject({ name: '1.10' });
});

test.each([
  [1, 'needs the key "columns"', ''],
  [3, 'This is not YAML', changed('  - name: Doing', '\t- name: Doing')],
  [18, 'This is not YAML', `${CLEAN}---\n${CLEAN}`],
  [1, 'format 1 only', `format: 2\n${CLEAN}`],
  [1, 'as in SHOP@7', `basedOn: 7\n${CLEAN}`],
  [14, 'Unknown key "whenGren"', changed('whenGreen', 'whenGren')],
  [
    15,
    'The key "when_green" is given twice',
    changed('    prompt', '    when_green: false\n    prompt'),
  ],
  [10, 'The key "agent" is missing', changed('    agent: dev\n', '')],
  [2, 'The key "slug" is missing', changed('To Do', '待办')],
  [6, 'Wrong value "dome" for flags', changed('[done]', '[dome]')],
  [14, 'Wrong value "yes" for whenGreen', changed('true', 'yes')],
  [13, 'There is no column "dong"', changed('to: doing', 'to: dong')],
  [11, 'There is no anchor &dev', changed('agent: dev', 'agent: *dev')],
  [6, 'cannot be done and have protected', changed('[done]', '[done, protected]')],
  [13, 'only a review playbook', changed('to: doing', 'to: done')],
])('line %i: %s', (line, message, text) => {
  const [problem] = readWorkflowFile(text).problems;
  expect(problem).toMatchObject({ line, message: expect.stringContaining(message) });
  expect(readWorkflowFile(`\uFEFF${text.replaceAll('\n', '\r\n')}`).problems[0].line).toBe(line);
});

describe('limits', () => {
  const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
  const bomb = (first, next) =>
    `a0: &a0 ${first}\n${lines(30, (at) => `a${at + 1}: &a${at + 1} ${next(Array(9).fill(`*a${at}`))}`)}`;

  test('a file may have 1 MB, counted in bytes', () => {
    const full = `${CLEAN}#`.padEnd(WORKFLOW_FILE_LIMIT, 'x');
    expect(read(full)).toEqual(read(CLEAN));
    expect(() => read(`${full.slice(0, -1)}é`)).toThrow('at most 1 MB');
  });

  test.each([
    ['aliases of aliases', bomb('[x]', (aliases) => `[${aliases}]`), 'cannot be expanded'],
    ['merges of merges', bomb('{x: 1}', (aliases) => `{<<: [${aliases}]}`), 'cannot be expanded'],
    ['a merge with itself', 'a: &a {<<: *a}', 'cannot be expanded'],
    ['600 aliases', lines(300, (at) => `k${at}: [&a 1, *a, *a]`), 'at most 500 aliases'],
    ['5,000 keys', lines(5000, (at) => `k${at}: 1`), 'at most 500 entries'],
    ['101 columns', `columns:\n${lines(101, (at) => `- name: c${at}`)}`, '<=100'],
    ['endless nesting', `columns: ${'['.repeat(20_000)}`, 'This is not YAML'],
  ])('a file with %s is refused', (_, text, message) => {
    expect(() => read(text)).toThrow(message);
  });
});

describe('an exported workflow reads back the same', () => {
  test.each(PRESETS)('%s', (name) => {
    const text = writeWorkflowFile(read(presetText(name)), 'SHOP@7');
    expect(read(text)).toEqual(preset(name));
    expect(openWorkflowFile(text).basedOn).toBe('SHOP@7');
  });

  test('whatever its shape and its texts', () => {
    const piece = fc.constantFrom(
      'null',
      'true',
      '1.0',
      '~',
      '<<',
      '---',
      '\n',
      '\r\n',
      ' ',
      '\t',
      '#',
      ': ',
      '*a',
      '"',
    );
    const text = fc.string({
      unit: fc.oneof(piece, fc.string({ unit: 'binary', maxLength: 2 })),
      maxLength: 6,
    });
    const slug = fc.constantFrom('a__b', 'a_', '007', '1e3', 'null', 'true', '0x1f');
    const property = fc.property(workflows, text, slug, (workflow, words, odd) => {
      const extra = { name: words.trim() || 'x', slug: odd, flags: [], tags: [odd], moves: [] };
      const given = {
        ...workflow,
        columns: [...workflow.columns, { ...extra, flags: ['deferred'] }],
        agents: workflow.agents.map((agent) => ({ ...agent, instructions: words })),
      };
      expect(read(writeWorkflowFile(given))).toEqual(given);
    });
    fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 100) });
  });
});

/** The JSON Schema of a workflow file, for editors. */
function workflowFileSchema(): object {
  const { columns } = workflowSchema.shape;
  const file = workflowSchema.extend({
    format: z.literal(FILE_FORMAT).optional(),
    basedOn: z.string().optional().describe('The project and version that this was exported from.'),
    columns: columns.clone({
      ...columns.def,
      element: columns.element.partial({ slug: true }) as never,
    }),
  });
  return z.toJSONSchema(file.meta({ title: 'Yardmaster workflow' }), { io: 'input' });
}

test('workflow.schema.json is current; UPDATE_SCHEMA=1 rewrites it', () => {
  const file = new URL('../workflow.schema.json', import.meta.url);
  if (process.env.UPDATE_SCHEMA) writeFileSync(file, JSON.stringify(workflowFileSchema(), null, 2));
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(workflowFileSchema());
});
