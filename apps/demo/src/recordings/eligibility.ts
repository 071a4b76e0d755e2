import picomatch from 'picomatch';
import type { Change } from '#contracts/board/v1/change';
import type { CommitFiles, PullRequest } from '#contracts/release/v1/pull_request';
import { CONFIG_FILE, scenarioAmong, SCENARIOS_FOLDER } from '#recorder';

export const DEMO_PATHS = [CONFIG_FILE, SCENARIOS_FOLDER];

/** Undefined while the commit is unfinished or not yet green. A conflicting one is never checked. */
export function eligibilityOf(change: Change, pull: PullRequest): { skip?: string } | undefined {
  const { state, checksState, conflicts, baseBranch } = pull;
  const green = state === 'open' && ['passed', 'none'].includes(checksState);
  if (!green && state !== 'merged' && conflicts.length === 0) return undefined;
  if (change.cardType !== 'story' && change.cardType !== 'task') {
    return {
      skip: `Only stories and tasks are recorded, and this card's type is ${change.cardType}.`,
    };
  }
  if (conflicts.length === 0) return {};
  return {
    skip: `This commit conflicts with ${baseBranch}; the one that resolves the conflict will be recorded.`,
  };
}

export function chooseScenario(
  card: string,
  { changed, present }: CommitFiles,
  uiPaths: string[],
): { scenario: string } | { skip: string; missedPaths?: string[] } {
  const isUi = picomatch(uiPaths, { dot: true });
  if (!changed.some((path) => isUi(path))) {
    return {
      skip: `Nothing changed under the UI paths (${uiPaths.join(', ')}); an owner can widen them in the project's settings.`,
      missedPaths: uiPaths,
    };
  }
  if (!present.includes(CONFIG_FILE)) {
    return {
      skip: `This commit has no ${CONFIG_FILE}; add one at the root to say how the app starts.`,
    };
  }
  // A repository may hold an older card's scenario under the same number.
  const fresh = present.filter((path) => changed.includes(path));
  const scenario = scenarioAmong(fresh, card) ?? scenarioAmong(present, card);
  if (scenario) return { scenario };
  return {
    skip: `This commit has no scenario; ask the card's agent for ${SCENARIOS_FOLDER}/${card}-<slug>.demo.json.`,
  };
}
