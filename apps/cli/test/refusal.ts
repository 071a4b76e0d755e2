/** A refusal exits non-zero with one sentence on standard error, and no stack trace. */
export function expectRefusal({ exitCode, stderr }, sentence) {
  expect(stderr).toMatch(sentence);
  expect(stderr).toMatch(/^[^\n]+$/);
  expect(exitCode).toBe(1);
}
