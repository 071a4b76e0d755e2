import { provideFromConda } from './conda.js';

export function provideGitea() {
  return provideFromConda('gitea', {
    version: '1.25.5',
    // Each start takes seconds. The update hook only guards refs/pull, which no test pushes to,
    // and Gitea's own pushes need no hook at all.
    preamble: [
      '[ "$1" = hook ] && { [ "$3" = update ] || [ "$GITEA_INTERNAL_PUSH" = true ]; } && exit 0',
    ],
  });
}
