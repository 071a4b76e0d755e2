import { Button, Group } from '@mantine/core';
import { useState } from 'react';
import type { Release } from '#browser-contracts/release/v1/release';
import { confirming } from '../cards/card-commands.js';
import { choose } from '../design/choice.dialog.js';
import { useCommand } from '../design/command.hook.js';
import { TextDialog } from '../design/text.dialog.js';
import { releases } from './release-client.js';

export function Decisions({ release }: { release: Release }) {
  const { project, version, actions, steps, warning, verdict } = release;
  const [rejecting, setRejecting] = useState(false);
  const settle = useCommand(async () => {
    const answer = await choose({
      title: `How did the ${steps.at(-1)?.kind} of ${version} go?`,
      message: 'Look at production first. If the command still runs, it is stopped.',
      answers: { failed: 'It failed', succeeded: 'It succeeded' },
    });
    if (!answer) return;
    await releases.settleRelease({ project, version, succeeded: answer === 'succeeded' });
  }, 'The release was not settled');
  const approve = useCommand(
    () =>
      confirming({ title: `Call ${version} good?`, button: 'Release anyway' }, (confirmed) =>
        releases.judgeRelease({ project, version, good: true, confirmed }),
      ),
    'The verdict was not taken',
  );
  return (
    <Group gap="xs">
      {actions.includes('settle') && (
        <Button variant="default" onClick={() => settle.mutate()}>
          Settle
        </Button>
      )}
      {actions.includes('judge') && (
        <>
          {!verdict && (
            <Button variant={warning ? 'filled' : 'default'} onClick={() => setRejecting(true)}>
              Bad release
            </Button>
          )}
          <Button
            variant={warning ? 'default' : 'filled'}
            loading={approve.isPending}
            onClick={() => approve.mutate()}
          >
            Good release
          </Button>
        </>
      )}
      {rejecting && (
        <TextDialog
          title={`Revert ${version}`}
          explanation="The rollback command runs, if there is one. Then its cards are reverted, and go back to their agents with what you write here."
          label="What is wrong"
          button="Revert"
          send={(reason) => releases.judgeRelease({ project, version, good: false, reason })}
          onClose={() => setRejecting(false)}
        />
      )}
    </Group>
  );
}
