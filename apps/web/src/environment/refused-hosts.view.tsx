import { Button, Stack, Text } from '@mantine/core';
import { IconWorldOff } from '@tabler/icons-react';
import { MemberService } from '#browser-contracts/gateway/v1/people';
import { hostLabel, hostWarning, type RefusedHost, undecidedHosts } from '#job-environment';
import { useAllPages } from '../api/paging.hook.js';
import { useCommand } from '../design/command.hook.js';
import { RowText } from '../design/layout.view.js';
import { SteadyList } from '../design/steady-list.view.js';
import { useProject } from '../projects/project.hook.js';
import classes from './environment.module.css';
import { environmentOf } from './environment.js';
import { decideHost, type HostDecision } from './host-list.view.js';

const MOST_OWNERS_NAMED = 5;

const entryOf = ({ entry }: RefusedHost) => entry;

/** Lists those of the refused hosts on which no owner has decided, with an owner's two answers. */
export function RefusedHosts({ refused }: { refused: RefusedHost[] }) {
  const { project, is } = useProject();
  const hosts = undecidedHosts(refused, environmentOf(project));
  const decide = useCommand(
    (decision: HostDecision) => decideHost(project.key, decision),
    'The host was not saved',
  );
  if (hosts.length === 0) return null;
  return (
    <Stack component="section" aria-label="Refused hosts" gap={4} flex="none">
      <SteadyList items={hosts} keyOf={entryOf} nameOf={entryOf}>
        {(host) => (
          <>
            <IconWorldOff size={16} color="var(--attention)" aria-hidden />
            <RowText name={`${hostLabel(host)} was refused`} className={classes.text}>
              <span className={classes.warning}>{hostWarning(host.entry)}</span>
            </RowText>
            {is('owner') && (
              <>
                <Button
                  variant="default"
                  onClick={() => decide.mutate({ host: host.entry, allowed: false })}
                >
                  Keep refusing
                </Button>
                <Button
                  variant={hostWarning(host.entry) ? 'default' : 'filled'}
                  onClick={() => decide.mutate({ host: host.entry, allowed: true })}
                >
                  Allow
                </Button>
              </>
            )}
          </>
        )}
      </SteadyList>
      <Text size="xs" c="dimmed">
        {is('owner') ? (
          'Your choice holds for every job of the project, and can be undone under Settings › Environment.'
        ) : (
          <Owners />
        )}
      </Text>
    </Stack>
  );
}

function Owners() {
  const project = useProject().project.key;
  const { data } = useAllPages(MemberService.method.listMembers, { project });
  const names = (data?.pages ?? [])
    .flatMap(({ members }) => members.filter(({ role }) => role === 'owner'))
    .slice(0, MOST_OWNERS_NAMED)
    .map(({ name }) => name);
  return (
    <>
      Only an owner allows a host. Ask{' '}
      <bdi>{new Intl.ListFormat('en', { type: 'disjunction' }).format(names) || 'one'}</bdi>.
    </>
  );
}
