import { useQuery } from '@connectrpc/connect-query';
import { IconServerOff, IconTerminal2 } from '@tabler/icons-react';
import { use } from 'react';
import { FleetService } from '#browser-contracts/fleet/v1/fleet';
import { LARGEST_PAGE } from '../api/paging.hook.js';
import { Notice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { ProjectContext } from './project.hook.js';

/** Runners are polled often, because somebody who is setting one up is waiting to see it. */
const POLL_MS = 5000;

const NO_RUNNER =
  'No runner is connected, so nothing can start. An admin adds one on the Fleet page.';

/** Returns what the runners that serve a project can run, or undefined until that is known. */
export function useReadiness(project?: string) {
  const { data } = useQuery(
    FleetService.method.listRunners,
    { pageSize: LARGEST_PAGE },
    { refetchInterval: POLL_MS },
  );
  // If the runners do not fit on one page, that page cannot show that a program is missing.
  if (!data || data.nextPageToken) return undefined;

  const offers = data.runners
    .filter(({ allowedProjects: only }) => !project || only.length === 0 || only.includes(project))
    .flatMap(({ connected, advertisement }) => (connected && advertisement ? [advertisement] : []));
  const ready = offers.filter(({ unavailable }) => !unavailable);
  const programs = ready.flatMap((offer) => offer.programs);
  return {
    runnerProblem: ready.length === 0 ? (offers[0]?.unavailable ?? NO_RUNNER) : undefined,
    programs: programs.map(({ name }) => name),
    /** Says what a program lacks and how to fix that, unless some runner can run it. */
    problemWith(program: string) {
      const offered = programs.filter(({ name }) => name === program);
      const installed = offered.filter(({ problem }) => !problem);
      if (installed.some(({ signInHint }) => !signInHint)) return undefined;
      return (
        installed[0]?.signInHint ??
        offered[0]?.problem ??
        `No runner has the program ${program}; add it to a runner's \`runner.json\`, or choose another.`
      );
    },
  };
}

/** Says why no agent could start, before anybody has pressed Run. */
export function RunnerNotice() {
  const scope = use(ProjectContext);
  const readiness = useReadiness(scope?.project.key);
  if (!readiness) return null;
  const { runnerProblem } = readiness;
  const sentence =
    runnerProblem ??
    scope?.workflow.agents.map(({ program }) => readiness.problemWith(program)).find(Boolean);
  if (!sentence) return null;
  return (
    <Notice icon={runnerProblem ? IconServerOff : IconTerminal2} tone="attention">
      <Sentence text={sentence} />
    </Notice>
  );
}
