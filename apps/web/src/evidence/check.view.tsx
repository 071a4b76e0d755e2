import { Text, UnstyledButton } from '@mantine/core';
import {
  IconChevronRight,
  IconCircleCheck,
  IconCircleOff,
  IconCircleX,
  IconClock,
} from '@tabler/icons-react';
import type { Check } from '#browser-contracts/release/v1/pull_request';
import { useAddress, useCard } from '../card-page/card.hook.js';
import design from '../design/design.module.css';
import { type Look, Mark } from '../design/mark.view.js';
import { Duration } from '../design/time.view.js';
import { capitalised } from '../design/words.js';
import { ForgeLink } from '../forge/forge-link.view.js';
import { plainText } from '../transcript/terminal-text.js';
import { Transcript } from '../transcript/transcript.view.js';
import classes from './evidence.module.css';
import { isUnderWay } from './pull-requests.js';

const STATES: Record<string, Look> = {
  queued: { icon: IconClock },
  running: { icon: 'pulse', tone: 'attention' },
  passed: { icon: IconCircleCheck, tone: 'good' },
  failed: { icon: IconCircleX, tone: 'bad' },
};

export function CheckView({ check, open }: { check: Check; open: boolean }) {
  const { key } = useCard();
  const [, change] = useAddress();
  return (
    <div className={design.panel}>
      <UnstyledButton
        className={classes.bar}
        aria-expanded={open}
        onClick={() => change({ check: open ? '' : check.id }, { replace: true })}
      >
        <IconChevronRight size={14} aria-hidden />
        <Text span inherit fw={500} flex={1}>
          {check.name}
        </Text>
        <Text span size="xs" c="dimmed">
          {(check.endTime || isUnderWay(check)) && (
            <Duration start={check.startTime} end={check.endTime} />
          )}
        </Text>
        <Mark {...(STATES[check.state] ?? { icon: IconCircleOff })}>
          {capitalised(check.state)}
        </Mark>
      </UnstyledButton>
      {open && (
        <div className={classes.log}>
          <Transcript card={key} job={check.id} live={isUnderWay(check)} />
        </div>
      )}
    </div>
  );
}

/** The forge keeps the log, and Yardmaster only the end of one that failed. */
export function ForgeCheckView({ check }: { check: Check }) {
  return (
    <div className={design.panel}>
      <div className={classes.bar}>
        <Text span inherit fw={500} flex={1}>
          {check.name}
        </Text>
        <ForgeLink url={check.url}>Details</ForgeLink>
        <Mark {...(STATES[check.state] ?? { icon: IconCircleOff })}>
          {capitalised(check.state)}
        </Mark>
      </div>
      {check.outputTail && (
        <pre className={classes.tail} tabIndex={0}>
          {plainText(check.outputTail)}
        </pre>
      )}
    </div>
  );
}
