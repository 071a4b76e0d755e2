import { Text, UnstyledButton } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
import { useState } from 'react';
import type { Step } from '#browser-contracts/release/v1/release';
import design from '../design/design.module.css';
import { Duration } from '../design/time.view.js';
import { capitalised } from '../design/words.js';
import { JobStateMark } from '../evidence/check.view.js';
import classes from '../evidence/evidence.module.css';
import { ForgeLink } from '../forge/forge-link.view.js';
import { Transcript } from '../transcript/transcript.view.js';

export function StepView({ step, card }: { step: Step; card: string }) {
  const [open, setOpen] = useState(false);
  return (
    <div className={design.panel}>
      <UnstyledButton className={classes.bar} aria-expanded={open} onClick={() => setOpen(!open)}>
        <IconChevronRight size={14} aria-hidden />
        <Text span inherit fw={500} w={64}>
          {capitalised(step.kind)}
        </Text>
        <Text span inherit c="dimmed" flex={1} truncate title={step.summary}>
          {step.summary}
        </Text>
        <Text span size="xs" c="dimmed">
          <Duration start={step.startTime} end={step.endTime} />
        </Text>
        <JobStateMark state={step.state} />
      </UnstyledButton>
      {open && step.command && (
        <div className={classes.log}>
          <Transcript card={card} job={step.id} live={!step.endTime} />
        </div>
      )}
      {open && !step.command && (
        <Text size="sm" p="sm">
          The forge keeps the log. <ForgeLink url={step.url}>Open the deployment</ForgeLink>
        </Text>
      )}
    </div>
  );
}
