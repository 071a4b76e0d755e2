import { createClient } from '@connectrpc/connect';
import { useNavigate } from '@tanstack/react-router';
import { TrialService } from '#browser-contracts/release/v1/trial';
import { notifyOfRefusal } from '../design/command.hook.js';
import { transport } from '../api/clients.js';

export const trials = createClient(TrialService, transport);

/** Starts a trial and shows it. If it does not start, its page is where to try again. */
export function useOpenTrial() {
  const navigate = useNavigate();
  return async (project: string) => {
    await trials
      .startTrial({ project })
      .catch((error) => notifyOfRefusal('The trial was not started', error));
    await navigate({ to: '/projects/$project/try', params: { project } });
  };
}
