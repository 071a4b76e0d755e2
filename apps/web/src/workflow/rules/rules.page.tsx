import { Stack } from '@mantine/core';
import { countsWip } from '#workflow';
import design from '../../design/design.module.css';
import { Heading } from '../../design/layout.view.js';
import { useProject } from '../../projects/project.hook.js';
import { CountField, SelectField } from '../changes/fields.view.js';
import { type Lens, setting } from '../changes/lens.js';
import { useWorkflow } from '../workflow.hook.js';
import classes from '../workflow.module.css';
import { ReviewChain } from './review-chain.view.js';

const limitLens = (key: 'stories' | 'epics'): Lens<number | undefined> => ({
  read: ({ wip }) => wip[key],
  write: (workflow, limit) => ({ ...workflow, wip: { ...workflow.wip, [key]: limit } }),
});

export function RulesPage() {
  const { project } = useProject();
  const { columns, agents } = useWorkflow();
  const options = columns.map(({ slug, name }) => ({ value: slug, label: name }));
  const counting = columns.filter(countsWip).map(({ name }) => name);
  const panel = { component: 'section', className: design.panel, p: 'lg' } as const;
  return (
    <Stack gap="lg">
      <Stack {...panel}>
        <Heading minor title="Beginning and end" />
        <div className={classes.pairs}>
          <SelectField
            label="New cards"
            description="Where a person's card is born."
            placeholder="The first column"
            data={options}
            lens={setting('newCards')}
          />
          <SelectField
            label="Planner"
            description="The agent that Plan gives a goal to."
            placeholder="None, so there is no Plan"
            data={agents.map(({ name }) => ({ value: name, label: name }))}
            lens={setting('planner')}
          />
          <SelectField
            label="Auto-merge column"
            description={
              project.autoMerge
                ? 'Green work here merges by itself.'
                : 'Idle until auto-merge is on, under General.'
            }
            placeholder="None"
            data={options}
            lens={setting('autoMergeColumn')}
          />
          <SelectField
            label="Release judge"
            description="The agent that gives the verdict on a release."
            placeholder="None, so an approver does"
            data={agents.map(({ name }) => ({ value: name, label: name }))}
            lens={setting('releaseJudge')}
          />
        </div>
      </Stack>
      <Stack {...panel}>
        <Heading minor title="WIP limits">
          {counting.length > 0
            ? `Counted across ${counting.join(', ')}. A person may override one, on the record.`
            : 'No column has the flag WIP, so a limit would count nothing.'}
        </Heading>
        <div className={classes.pairs}>
          <CountField
            label="Stories and bugs"
            placeholder="Unlimited"
            draft="wip.stories"
            lens={limitLens('stories')}
          />
          <CountField
            label="Epics"
            placeholder="Unlimited"
            draft="wip.epics"
            lens={limitLens('epics')}
          />
        </div>
      </Stack>
      <Stack {...panel}>
        <ReviewChain />
      </Stack>
    </Stack>
  );
}
