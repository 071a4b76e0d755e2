import fc from 'fast-check';
import { Git } from '#git';
import {
  branchName,
  branchTemplateProblem,
  cardNumberIn,
  commitSubject,
  commitTrailers,
  mayClash,
  messageTemplateProblem,
  normalTemplate,
} from '#workflow';

const card = (fields = {}) => ({
  ...{ key: 'C-42', type: 'story', title: 'Add a footer', description: '' },
  ...fields,
});
const tracked = { description: 'Like C-7, in UTF-8, after CVE-2024-1234. See PROJ-123.' };

test.each([
  ['', {}, 'card/c42-add-a-footer'],
  ['', { title: '!!!' }, 'card/c42'],
  ['{commit_type}/{key}-{slug}', { type: 'bug' }, 'fix/C-42-add-a-footer'],
  ['{type}/{tracker}-{id}', tracked, 'story/PROJ-123-c42'],
  ['{type}/{tracker}-{id}', {}, 'story/c42'],
  [
    '{tracker}/{key}_{slug}',
    { title: '[OPS-9] Rotate keys', ...tracked },
    'OPS-9/C-42_rotate-keys',
  ],
  ['{tracker}/{key}', {}, 'C-42'],
])('the branch template "%s" and %j give %s', (template, fields, name) => {
  expect(branchTemplateProblem(template)).toBeUndefined();
  expect(branchName(template, card(fields))).toBe(name);
});

test.each([
  ['', {}, 'C-42: Add a footer'],
  ['{commit_type}({tracker}): {lower_title}', tracked, 'feat(PROJ-123): add a footer'],
  ['{commit_type}({tracker}): {lower_title}', { title: 'API docs' }, 'feat(C-42): API docs'],
  ['{commit_type}: {title} (#{number})', { title: 'Perf: cache it' }, 'perf: cache it (#42)'],
  ['{tracker} {title}', { title: 'PROJ-5: Log in' }, 'PROJ-5 Log in'],
  ['{commit_type}: {title}', { type: 'analysis', title: '{key} $& \u001b' }, 'docs: {key} $&'],
])('the message template "%s" and %j give "%s"', (template, fields, subject) => {
  expect(messageTemplateProblem(template)).toBeUndefined();
  expect(commitSubject(template, card(fields))).toBe(subject);
});

test.each([
  ['main', 'needs {key} or {id}'],
  ['release/{number}', 'needs {key} or {id}'],
  ['{key}{slug}', 'set off by'],
  ['{key}-{title}', 'no placeholder {title}'],
  ['{key}-{constructor}', 'no placeholder {constructor}'],
  ['{key}.lock', 'cannot hold "."'],
  ['my work/{key}', 'cannot hold " "'],
  ['{key}-{slug', 'brace'],
  ['{slug}-{id}-{slug}', 'twice'],
  ['refs/heads/{key}', '"refs/"'],
  [`${'a'.repeat(200)}/{key}`, 'at most 200'],
])('the branch template "%s" is refused', (template, cause) => {
  expect(branchTemplateProblem(template)).toContain(cause);
});

test.each([
  ['{title}\nSigned-off-by: x', 'one line'],
  ['{branch}', 'no placeholder {branch}'],
  ['Update', 'the same message'],
])('the message template %j is refused', (template, cause) => {
  expect(messageTemplateProblem(template)).toContain(cause);
});

test('a template is read in any letter case, and a name stays on its line', () => {
  expect(normalTemplate('\uFEFFFeat/{ KEY }\r\n')).toBe('Feat/{key}');
  expect(commitTrailers('Ada\nSigned-off-by: x')).toEqual(['Requested-by: Ada Signed-off-by: x']);
  expect(commitTrailers(null)).toEqual([]);
});

test.each([
  ['', 'main', false],
  ['', 'card', true],
  ['release/{id}', 'release/v2', true],
  ['release/{id}', 'release/2', false],
  ['{commit_type}/{key}-{slug}', 'develop', false],
])('in the project V, whether "%s" clashes with the base %s is %s', (template, base, clashes) => {
  expect(mayClash(template, 'V', base)).toBe(clashes);
});

test('any template that is accepted gives names that git takes, and that mayClash knows', async () => {
  const parts = ['{slug}', '{tracker}', '{commit_type}', '{number}', 'x', '-', '_', '/'];
  const side = fc.array(fc.constantFrom(...parts), { maxLength: 4 }).map((all) => all.join(''));
  const templates = fc
    .tuple(side, fc.constantFrom('-{key}/', '/{id}_'), side)
    .map((all) => all.join(''))
    .filter((template) => !branchTemplateProblem(template));
  const titles = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constant('AB-1 ../x.lock'));
  const git = new Git(process.cwd());
  await fc.assert(
    fc.asyncProperty(templates, titles, async (template, title) => {
      const name = branchName(template, card({ title }));
      expect(await git.run(['check-ref-format', '--branch', name])).toBe(name);
      expect(mayClash(template, 'C', name)).toBe(true);
      expect(branchName(template, card({ title, key: 'C-4' }))).not.toBe(name);
    }),
    { seed: 1 },
  );
});

test.each([
  ['', 'card/c42-a-thing-v2', 42],
  ['{tracker}/{key}', 'JIRA-7/C-42', 42],
  ['feature/{key}', 'card/c42-from-before', 42],
  ['', 'c42', undefined],
  ['', 'card/cx42-of-another-project', undefined],
])('under the template %j, the branch %s is that of card %s', (template, branch, number) => {
  expect(cardNumberIn(template, 'C', branch)).toBe(number);
});
