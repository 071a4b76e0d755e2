import { useNavigate } from '@tanstack/react-router';
import { TrialService } from '#browser-contracts/release/v1/trial';
import { clientOf } from '../api/clients.js';
import { notifyOfRefusal } from '../design/command.hook.js';

export const trials = clientOf(TrialService);

/** Starts a trial and opens its page, even if the start fails, since one can retry there. */
export function useOpenTrial() {
  const navigate = useNavigate();
  return async (project: string) => {
    await trials
      .startTrial({ project })
      .catch((error) => notifyOfRefusal('The trial was not started', error));
    await navigate({ to: '/projects/$project/try', params: { project } });
  };
}
