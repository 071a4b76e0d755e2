import { IconServerOff, IconTerminal2 } from '@tabler/icons-react';
import { use } from 'react';
import { Notice } from '../design/notice.view.js';
import { Sentence } from '../design/sentence.view.js';
import { ProjectContext } from './project.context.js';
import { useReadiness } from './readiness.hook.js';

/** Says why no agent could start, before anybody has pressed Run. */
export function RunnerNotice() {
  const scope = use(ProjectContext);
  const readiness = useReadiness(scope?.project.key);
  if (!readiness) return null;
  const { runnerProblem } = readiness;
  const sentence =
    runnerProblem ??
    scope?.workflow.agents.map(({ program }) => readiness.lackOf(program)).find(Boolean);
  if (!sentence) return null;
  return (
    <Notice icon={runnerProblem ? IconServerOff : IconTerminal2} tone="attention">
      <Sentence text={sentence} />
    </Notice>
  );
}
