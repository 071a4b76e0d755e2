import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { hostWarning, normalHostEntry } from '#job-environment';
import { projects } from '../api/clients.js';
import { useCommand } from '../design/command.hook.js';
import { submitProps } from '../design/form.view.js';
import { Heading, RowText } from '../design/layout.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { SteadyList } from '../design/steady-list.view.js';
import { useProject } from '../projects/project.hook.js';
import classes from './environment.module.css';
import { environmentOf } from './environment.js';

export interface HostDecision {
  host: string;
  allowed: boolean;
}

export const decideHost = (project: string, { host, allowed }: HostDecision) =>
  allowed ? projects.allowHost({ project, host }) : projects.denyHost({ project, host });

export function HostList() {
  const { project, is } = useProject();
  const { allowedHosts, deniedHosts } = environmentOf(project);
  const decisions = [
    ...allowedHosts.map((host) => ({ host, allowed: true })),
    ...deniedHosts.map((host) => ({ host, allowed: false })),
  ];
  const remove = useCommand((host: string) => {
    const environmentEdit = { remove: { hosts: [host] } };
    return projects.updateProject({ project: project.key, environmentEdit });
  }, 'The host was not removed');
  return (
    <Stack component="section" aria-label="Hosts" gap="xs">
      <Heading title="Hosts" minor>
        Jobs reach their model, the package registries and the allowed hosts. A denied host is
        refused without asking anybody. {decisions.length === 0 && 'There are none yet.'}
      </Heading>
      {is('owner') && <NewHost />}
      <SteadyList
        items={decisions}
        keyOf={({ host, allowed }) => `${allowed} ${host}`}
        nameOf={({ host }) => host}
      >
        {({ host, allowed }) => (
          <>
            <RowText name={host} truncate miw={0}>
              <span className={classes.warning}>{allowed && hostWarning(host)}</span>
            </RowText>
            <Text inherit c="dimmed">
              {allowed ? 'Allowed' : 'Denied'}
            </Text>
            {is('owner') && (
              <Button variant="default" onClick={() => remove.mutate(host)}>
                Remove
              </Button>
            )}
          </>
        )}
      </SteadyList>
    </Stack>
  );
}

function NewHost() {
  const { project } = useProject();
  const [host, setHost] = useState('');
  const add = useCommand(async (decision: HostDecision) => {
    await decideHost(project.key, decision);
    setHost((now) => (now === decision.host ? '' : now));
  });
  const warning = hostWarning(normalHostEntry(host) ?? '');
  return (
    <form {...submitProps(() => host.trim() && add.mutate({ host, allowed: true }))}>
      <Stack gap="xs">
        <Group gap="xs">
          <TextInput
            aria-label="Host"
            placeholder="api.example.com, *.example.com or 10.0.0.7:5432"
            flex="1 1 260px"
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            value={host}
            onChange={(event) => {
              setHost(event.target.value);
              if (add.isError) add.reset();
            }}
          />
          <Button type="submit" size="sm" variant="default" disabled={!host.trim()}>
            Allow
          </Button>
          <Button
            size="sm"
            variant="default"
            disabled={!host.trim()}
            onClick={() => add.mutate({ host, allowed: false })}
          >
            Deny
          </Button>
        </Group>
        {warning && (
          <Text size="xs" role="status" className={classes.warning}>
            {warning}
          </Text>
        )}
        <RefusalNotice error={add.error} />
      </Stack>
    </form>
  );
}
