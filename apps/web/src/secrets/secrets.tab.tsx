import { IconLock } from '@tabler/icons-react';
import { Empty } from '../design/empty.view.js';
import { useProject } from '../projects/project.context.js';
import { Secrets } from './secrets.view.js';

export function SecretsTab() {
  if (useProject().is('owner')) {
    return (
      <Secrets
        title="Secrets"
        advice="Add one for each token that the set-up command, the checks or the agents need."
      >
        Jobs get these as environment variables. Their values are masked in transcripts.
      </Secrets>
    );
  }
  return (
    <Empty icon={IconLock} title="Only an owner manages secrets">
      Ask one of those listed under Members.
    </Empty>
  );
}
