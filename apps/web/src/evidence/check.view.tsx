import { Text, UnstyledButton } from '@mantine/core';
import {
  IconChevronRight,
  IconCircleCheck,
  IconCircleOff,
  IconCircleX,
  IconClock,
  IconHelpCircle,
  IconWorldOff,
} from '@tabler/icons-react';
import type { Check } from '#browser-contracts/release/v1/pull_request';
import { useCard, useCardSearch } from '../card-page/card.hook.js';
import design from '../design/design.module.css';
import { Mark, type MarkStyle } from '../design/mark.view.js';
import { Duration } from '../design/time.view.js';
import { capitalised } from '../design/words.js';
import { ForgeLink } from '../forge/forge-link.view.js';
import { plainText } from '../transcript/terminal-text.js';
import { Transcript } from '../transcript/transcript.view.js';
import classes from './evidence.module.css';
import { isUnderWay } from './pull-requests.js';

const STATES: Record<string, MarkStyle> = {
  queued: { icon: IconClock },
  running: { icon: 'pulse', tone: 'attention' },
  passed: { icon: IconCircleCheck, tone: 'good' },
  succeeded: { icon: IconCircleCheck, tone: 'good' },
  failed: { icon: IconCircleX, tone: 'bad' },
  unknown: { icon: IconHelpCircle, tone: 'attention' },
};

/** Shows the state of a check, or of a step of a release. */
export function JobStateMark({ state }: { state: string }) {
  return <Mark {...(STATES[state] ?? { icon: IconCircleOff })}>{capitalised(state)}</Mark>;
}

/** `card` is given for a check of the base, whose log is not kept under this card. */
export function CheckView({ check, open, card }: { check: Check; open: boolean; card?: string }) {
  const { key } = useCard();
  const [, change] = useCardSearch();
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
        {check.hostRefused ? (
          <Mark icon={IconWorldOff} tone="attention">
            Host refused
          </Mark>
        ) : (
          <JobStateMark state={check.state} />
        )}
      </UnstyledButton>
      {open && (
        <div className={classes.log}>
          <Transcript card={card ?? key} job={check.id} live={isUnderWay(check)} />
        </div>
      )}
    </div>
  );
}

/** The forge keeps the check's log. Yardmaster has only the end of the log of a failed check. */
export function ForgeCheckView({ check }: { check: Check }) {
  return (
    <div className={design.panel}>
      <div className={classes.bar}>
        <Text span inherit fw={500} flex={1}>
          {check.name}
        </Text>
        <ForgeLink url={check.url}>Details</ForgeLink>
        <JobStateMark state={check.state} />
      </div>
      {check.outputTail && (
        <pre className={classes.tail} tabIndex={0}>
          {plainText(check.outputTail)}
        </pre>
      )}
    </div>
  );
}
