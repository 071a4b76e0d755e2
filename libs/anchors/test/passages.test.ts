import fc from 'fast-check';
import { Passages } from '#anchors';

const seeded = { seed: 5, numRuns: 300 };
const word = fc.constantFrom('the', 'queue', 'a', 'lease', 'ends', '队列', 'עברית', '🚂');
const words = (minLength, maxLength) =>
  fc.array(word, { minLength, maxLength }).map((all) => all.join(' '));

/** Longer than any context in these texts, and unlike every other heading at both of its ends. */
const heading = (number) => ` ${`§${number}`.repeat(80)} `;

/** Sections that all hold the same passage in the same sentence, with free text between them. */
const reports = fc.record({
  passage: words(1, 6).map((text) => `«${text}»`),
  sentence: fc.tuple(words(0, 4), words(0, 4)),
  count: fc.integer({ min: 2, max: 5 }),
  chosen: fc.nat(),
  before: fc.array(words(0, 30), { minLength: 5, maxLength: 5 }),
  after: fc.array(words(0, 30), { minLength: 5, maxLength: 5 }),
});

function write({ passage, sentence: [lead, tail], chosen, count }, order, free, own = passage) {
  let text = '';
  let span;
  for (const number of order) {
    const isChosen = number === chosen % count;
    text += `${free[number]}${heading(number)}${lead} `;
    if (isChosen) span = { start: text.length, end: text.length + own.length };
    text += `${isChosen ? own : passage} ${tail}${heading(number)}`;
  }
  return { passages: new Passages(text), span };
}

const sections = ({ count }) => [...Array(count).keys()];

function anchorIn(report) {
  const { passages, span } = write(report, sections(report), report.before);
  return passages.anchorOf(span);
}

it('finds its own of several equal passages after the rest is rewritten and reordered', () => {
  const property = fc.property(reports, fc.nat(), (report, turn) => {
    const order = sections(report).map((number) => (number + turn) % report.count);
    const { passages, span } = write(report, order, report.after);
    expect(passages.find(anchorIn(report))).toEqual(span);
  });
  fc.assert(property, seeded);
});

it('never takes an equal passage for one that is gone', () => {
  const property = fc.property(reports, (report) => {
    const { passages } = write(report, sections(report), report.after, 'reworded');
    expect(passages.find(anchorIn(report))).toBeUndefined();
  });
  fc.assert(property, seeded);
});

it('finds a passage that stood once, whatever is written right up to it', () => {
  const around = fc.tuple(words(0, 40), words(0, 40));
  const property = fc.property(words(1, 8), around, around, (inner, first, second) => {
    const passage = `«${inner}»`;
    const spanAfter = ({ length }) => ({ start: length, end: length + passage.length });
    const anchor = new Passages(first.join(passage)).anchorOf(spanAfter(first[0]));
    expect(new Passages(second.join(passage)).find(anchor)).toEqual(spanAfter(second[0]));
  });
  fc.assert(property, seeded);
});

it('ignores white space, and anchors neither a blank nor what it could not find again', () => {
  const anchor = new Passages('one two\nthree four').anchorOf({ start: 3, end: 14 });
  expect(anchor.quote).toBe('two three');
  expect(new Passages('one\n  twothree four').find(anchor)).toEqual({ start: 6, end: 14 });
  expect(new Passages('a  b').anchorOf({ start: 1, end: 3 })).toBeUndefined();
  expect(new Passages('ab'.repeat(5000)).anchorOf({ start: 5000, end: 5002 })).toBeUndefined();
});
