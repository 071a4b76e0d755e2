import { posix } from 'node:path';

export const SCENARIOS_FOLDER = 'demoflow/cards';

/** A card's scenario among a repository's paths. Its own key goes before DemoFlow's `C-<n>`. */
export function scenarioAmong(paths: string[], cardKey: string): string | undefined {
  const scenarios = paths
    .filter((path) => posix.dirname(path) === SCENARIOS_FOLDER && path.endsWith('.demo.json'))
    .sort();
  const named = (key: string) =>
    scenarios.find((path) => {
      const name = posix.basename(path, '.demo.json').toUpperCase();
      return name === key || name.startsWith(`${key}-`);
    });
  return named(cardKey.toUpperCase()) ?? named(cardKey.replace(/^.*-/, 'C-'));
}
