import assert from 'node:assert/strict';
import { test } from 'node:test';
import { clockFace } from '../panels/clock.js';

test('the clock shows two digits each for hours and minutes', () => {
  assert.equal(clockFace(new Date(2030, 0, 1, 7, 5)), '07:05');
});
