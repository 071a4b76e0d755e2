import { useQuery } from '@connectrpc/connect-query';
import { IconServerOff, IconTerminal2 } from '@tabler/icons-react';
import { FleetService } from '#browser-contracts/fleet/v1/fleet';
import { LARGEST_PAGE } from '../api/paging.hook.js';
import { Notice } from '../design/notice.view.js';
import { Sentence, ShellCommand } from '../design/sentence.view.js';

/** No stream tells of runners, and someone who is setting one up is watching for this to go. */
const POLL_MS = 5000;

/** Says why no agent could start, before anybody has pressed Run. */
export function RunnerNotice({ project, needsClaude }: { project?: string; needsClaude: boolean }) {
  const { data } = useQuery(
    FleetService.method.listRunners,
    { pageSize: LARGEST_PAGE },
    { refetchInterval: POLL_MS },
  );
  // With more runners than a page holds, the page proves nothing about what is missing.
  if (!data || data.nextPageToken) return null;

  const offers = data.runners
    .filter(({ allowedProjects: only }) => !project || only.length === 0 || only.includes(project))
    .flatMap(({ connected, advertisement }) => (connected && advertisement ? [advertisement] : []));
  const ready = offers.filter(({ unavailable }) => !unavailable);
  if (ready.length === 0) {
    const sentence =
      offers[0]?.unavailable ??
      'No runner is connected, so nothing can start. Make a token with `yardmaster runner token`, ' +
        'then run `yardmaster runner start --url HOST:PORT --token TOKEN` on a machine of yours.';
    return (
      <Notice icon={IconServerOff} tone="attention">
        <Sentence text={sentence} />
      </Notice>
    );
  }

  const claudes = ready.flatMap(({ programs }) => programs.filter(({ name }) => name === 'claude'));
  if (!needsClaude || claudes.some(({ problem }) => !problem)) return null;
  const problem = claudes[0]?.problem;
  return (
    <Notice
      icon={IconTerminal2}
      tone="attention"
      remedy={!problem && <ShellCommand command="yardmaster agent install claude" />}
    >
      <Sentence text={problem ?? 'Claude Code is not installed on any runner. On one, run:'} />
    </Notice>
  );
}
