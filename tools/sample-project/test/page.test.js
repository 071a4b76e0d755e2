import assert from 'node:assert/strict';
import { test } from 'node:test';
import { renderPage } from '../page.js';
import { listOf } from '../panels/wish-list.js';
import { TRAINS } from '../timetable.js';

test('the page shows every train', async () => {
  const page = await renderPage(new Date(2030, 0, 1, 8, 0));
  for (const { time } of TRAINS) assert.ok(page.includes(time));
});

test('a wish is shown as text', () => {
  assert.equal(listOf(['<b>Tea']), '<ul><li>&#60;b&#62;Tea</li></ul>');
});
