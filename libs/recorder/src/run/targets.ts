import type { Locator, Page } from 'playwright-core';
import type { Target } from '../format/steps.js';

export function locate(within: Page | Locator, target: Target): Locator {
  const { role, name, label, text, placeholder, testId, css = '', exact } = target;
  if (role) return within.getByRole(role as Parameters<Page['getByRole']>[0], { name, exact });
  if (label) return within.getByLabel(label, { exact });
  if (text) return within.getByText(text, { exact });
  if (placeholder) return within.getByPlaceholder(placeholder, { exact });
  return testId ? within.getByTestId(testId) : within.locator(css);
}

/** Such as `the button "Save"`. */
export function describe({ role, name, label, text, placeholder, testId, css }: Target): string {
  if (role) return name ? `the ${role} "${name}"` : `the ${role}`;
  if (label) return `the field "${label}"`;
  if (text) return `the text "${text}"`;
  if (placeholder) return `the field with the placeholder "${placeholder}"`;
  return testId ? `the element with the test id "${testId}"` : `the element "${css}"`;
}
