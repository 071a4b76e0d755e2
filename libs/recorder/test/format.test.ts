import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scenarioAmong, validateDemo } from '#recorder';
import { readConfig } from '../src/format/config.js';
import { Reader } from '../src/format/reader.js';
import { readScenario } from '../src/format/scenario.js';
import { CONFIG, demo, repository, SAMPLES, scenario, withSamples } from './fixtures.js';

const WAIT = { action: 'wait', ms: 1 };
const include = (fragment, given) => ({ action: 'include', fragment, with: given });
const marker = (title) => ({ action: 'marker', title });
const fragment = (steps, params) => ({ schemaVersion: 1, steps, params });
const chain = Array.from({ length: 9 }, (_, n) => [
  `demoflow/fragments/deep${n}.json`,
  fragment(n === 8 ? [WAIT] : [include(`deep${n + 1}`)]),
]);
const withFragments = (written) =>
  repository({
    'demoflow.config.json': CONFIG,
    'a.demo.json': written,
    'demoflow/fragments/greet.json': fragment([marker('{{params.word}} {{ params.who }}')], {
      word: { default: 'Hello' },
      who: {},
    }),
    'demoflow/fragments/loop.json': fragment([include('loop')]),
    'demoflow/fragments/bad.json': fragment([WAIT, { action: 'click' }]),
    'demoflow/fragments/wide.json': fragment(Array(200).fill(WAIT)),
    ...Object.fromEntries(chain),
  });
const configOf = (config, port) => readConfig(new Reader(demo({}, config)), port);
const scenarioOf = (root) => readScenario(new Reader(root), configOf({}, '1'), 'a.demo.json');

withSamples('the sample files beside the checkout are valid, without a warning', () => {
  const paths = readdirSync(SAMPLES, { recursive: true }).filter((p) => p.endsWith('.demo.json'));
  expect(paths.length).toBeGreaterThan(0);
  for (const path of paths) {
    const at = path.indexOf('/demoflow/');
    const { problem, warnings } = validateDemo(
      join(SAMPLES, path.slice(0, at)),
      path.slice(at + 1),
    );
    expect({ path, problem, warnings }).toEqual({ path, warnings: [] });
  }
});

test.each([
  [{ action: 'tap' }, 'step 2: the action "tap" is unknown; use one of navigate,'],
  [null, 'step 2: it has no action'],
  [{ action: 'click' }, 'step 2: target is missing'],
  [{ action: 'click', target: { text: 'a', css: 'b' } }, 'target must have exactly one of'],
  [{ action: 'click', target: { text: 'a' }, zoom: 4 }, 'zoom must be'],
  [{ action: 'navigate', path: '//host' }, 'path must start with one slash'],
  [{ action: 'navigate', url: 'file:///a' }, 'url must be an http or https address'],
  [{ action: 'navigate' }, 'it needs either path or url'],
  [{ action: 'fill', target: { css: 'a' } }, 'it needs either value or valueFrom'],
  [{ action: 'scroll', to: 'left' }, 'to must be "top" or "bottom", not "left"'],
  [{ action: 'wait', ms: 5001 }, 'ms must be at most 5000'],
  [{ action: 'wait', ms: '5' }, 'ms must be a number, not "5"'],
  [marker('{{item.name}}'), '{{item.name}} has no value here'],
  [{ action: 'repeat', each: 'none', steps: [WAIT] }, 'has no list "none"'],
  [
    { action: 'repeat', each: 'rows', steps: [{ action: 'repeat', each: 'rows', steps: [WAIT] }] },
    'step 2.1 (row 1): a repeat cannot be inside another',
  ],
  [include('none'), 'add demoflow/fragments/none.json'],
  [include('../../a.demo'), 'must be inside demoflow/fragments'],
  [include('greet'), 'needs the parameter "who"'],
  [include('greet', { who: 'a', whom: 'b' }), 'has no parameter "whom"'],
  [include('loop'), 'cycle (loop → loop)'],
  [include('deep0'), 'more than 8 deep'],
  [include('bad'), 'fragments/bad.json, step 2 (from a.demo.json, step 2): target is missing'],
  [{ action: 'repeat', each: 'rows', steps: Array(11).fill(include('wide')) }, 'more than 2000'],
])('refuses the step %j', (step, cause) => {
  const root = withFragments(scenario([WAIT, step], { data: { rows: [{ name: 'a' }] } }));
  expect(validateDemo(root, 'a.demo.json').problem).toContain(cause);
});

test.each([
  ['steps must not be empty', scenario([])],
  ['steps must have at most 200', scenario(Array(201).fill(WAIT))],
  ['schemaVersion must be 1, not 2', scenario([WAIT], { schemaVersion: 2 })],
  ['no step is on camera', scenario([{ ...WAIT, record: false }])],
  ['on line 3', '{\n"a": 1\n"b": 2}'],
  ['not UTF-8', Buffer.from('{}', 'utf16le')],
  ['must be an object', '[]'],
])('refuses a scenario: %s', (cause, written) => {
  expect(validateDemo(demo(written), 'a.demo.json').problem).toMatch(
    new RegExp(`^a.demo.json: .*${cause}`),
  );
});

test('does not follow a link out of the repository', () => {
  const root = demo({});
  symlinkSync(join(demo(scenario([WAIT])), 'a.demo.json'), join(root, 'b.demo.json'));
  expect(validateDemo(root, 'b.demo.json').problem).toContain('outside the repository');
});

test('unfolds set-up, repeats and includes', () => {
  const repeat = {
    action: 'repeat',
    each: 'people',
    as: 'p',
    steps: [include('greet', { who: '{{index}}. {{p.name}}' })],
  };
  const { steps } = scenarioOf(
    withFragments(
      scenario([{ ...include('deep1'), record: false }, repeat, marker('\\{{kept}}')], {
        setup: [include('greet', { word: 'Hi', who: 7 })],
        data: { people: [{ name: 'A' }, { name: '{{index}}' }] },
      }),
    ),
  );
  expect(steps.map(({ title, record }) => [title, record !== false])).toEqual([
    ['Hi 7', false],
    [undefined, false],
    ['Hello 1. A', true],
    ['Hello 2. {{index}}', true],
    ['{{kept}}', true],
  ]);
});

test('reads a byte order mark and CRLF like a clean file', () => {
  const written = scenario([WAIT], { device: 'phone', viewport: undefined });
  const windows = `\uFEFF${JSON.stringify(written, null, 2).replaceAll('\n', '\r\n')}`;
  expect(scenarioOf(demo(windows))).toEqual(scenarioOf(demo(written)));
  expect(scenarioOf(demo(windows)).viewport).toEqual({ width: 412, height: 914 });
});

test('warns of unknown keys and of what it passes over', () => {
  const steps = [{ action: 'click', target: { css: 'a', nth: 1 } }];
  const root = demo(scenario(steps, { $schema: 'x', tags: [] }), {
    render: { frame: 'browser', formats: ['mp4', 'vertical'] },
  });
  const { problem, warnings } = validateDemo(root, 'a.demo.json');
  expect(problem).toBeUndefined();
  expect(warnings).toEqual([
    'demoflow.config.json: "frame" is not supported and is ignored.',
    'demoflow.config.json: "vertical" is not supported and is ignored.',
    'a.demo.json: the unknown key "tags" is ignored.',
    'a.demo.json, step 1: the unknown key "target.nth" is ignored.',
  ]);
});

test.each([
  ['http://a:${PORT:-35}', '80', '${PORT}', '80', '80'],
  ['http://a:${PORT:-35}', undefined, '${BASE_URL}/x', 'http://a:35/x', '35'],
  ['http://a:${PORT}', '81', '$${PORT} $PORT', '${PORT} $PORT', '81'],
  ['http://a:3000', '81', 'fixed', 'fixed', '3000'],
])('expands %s with the port %s, and %s', (baseUrl, given, argument, expanded, port) => {
  const devCommand = { ...CONFIG.devCommand, args: [argument] };
  expect(configOf({ baseUrl, devCommand }, given)).toMatchObject({
    port,
    devCommand: { args: [expanded] },
  });
});

test.each([
  [{ baseUrl: 'http://${HOST}' }, 'baseUrl uses ${HOST}, which is unknown'],
  [{ baseUrl: '${BASE_URL}' }, 'baseUrl uses ${BASE_URL}, which is unknown'],
  [{}, '${PORT}, which has no value'],
  [{ baseUrl: 'localhost:3000' }, 'baseUrl must be an address'],
  [{ baseUrl: undefined }, 'baseUrl is missing'],
  [{ fragmentsDir: '../x' }, 'fragmentsDir must be a folder inside'],
])('refuses the config %j', (config, cause) => {
  expect(() => configOf(config, undefined)).toThrow(cause);
});

test.each([
  ['WEB-1', 'demoflow/cards/WEB-1-own.demo.json'],
  ['WEB-12', 'demoflow/cards/C-12-theirs.demo.json'],
  ['WEB-2', undefined],
])('finds the scenario of %s', (key, path) => {
  const names = ['C-1-theirs', 'WEB-1-own', 'C-12-theirs', 'WEB-20-other'];
  const files = names.map((name) => `demoflow/cards/${name}.demo.json`);
  expect(scenarioAmong(files, key)).toBe(path);
});
