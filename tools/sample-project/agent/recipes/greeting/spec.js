import assert from 'node:assert/strict';
import { test } from 'node:test';
import { greeting } from '../panels/greeting.js';

test('the greeting follows the time of day', () => {
  assert.equal(greeting(11), 'Good morning');
  assert.equal(greeting(12), 'Good afternoon');
  assert.equal(greeting(18), 'Good evening');
});
