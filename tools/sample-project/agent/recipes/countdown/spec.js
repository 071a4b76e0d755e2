import assert from 'node:assert/strict';
import { test } from 'node:test';
import { minutesToNextTrain } from '../panels/countdown.js';

test('the countdown runs to the next departure', () => {
  assert.equal(minutesToNextTrain(new Date(2030, 0, 1, 9, 0)), 15);
});

test("after the last train, it runs to tomorrow's first", () => {
  assert.equal(minutesToNextTrain(new Date(2030, 0, 1, 23, 40)), 7 * 60);
});
