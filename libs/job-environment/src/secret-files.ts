const REFERENCE = /\$\{([A-Za-z_]\w*)\}/g;

/** The secrets and variables that a file's template names. */
export function namesIn(template: string): string[] {
  return [...new Set([...template.matchAll(REFERENCE)].map(([, name = '']) => name))];
}

/** Returns nothing if a name in the template has no value. */
export function fillTemplate(template: string, values: Record<string, string>): string | undefined {
  if (!namesIn(template).every((name) => Object.hasOwn(values, name))) return undefined;
  return template.replace(REFERENCE, (_, name: string) => values[name] ?? '');
}
