import type { Command } from 'commander';
import { type SetAsideEvent, SetAsideServiceDefinition } from '#contracts/gateway/v1/set_aside';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import { print } from '../terminal/output.js';
import { table } from '../terminal/table.js';

const setAside = () => client(SetAsideServiceDefinition);

export function addCommands(program: Command): void {
  const group = program.command('set-aside').description('see and retry events that keep failing');

  group
    .command('list')
    .description('list what the services have set aside')
    .action(async () => {
      const silent = new Set<string>();
      const events = await allPages('events', async (page) => {
        const listed = await setAside().listSetAsideEvents(page);
        for (const service of listed.unreachable) silent.add(service);
        return listed;
      });
      if (events.length > 0 || silent.size === 0) print(events, eventTable);
      if (silent.size === 0) return;
      throw new Error(
        `The events of ${[...silent].join(', ')} are missing, for want of an answer; check that every service is running.`,
      );
    });

  group
    .command('retry <service> <topic> <key>')
    .description('have the service handle one now')
    .action(async (service: string, topic: string, key: string) => {
      print(await setAside().retrySetAsideEvent({ service, topic, key }), () => 'It was handled.');
    });
}

function eventTable(events: SetAsideEvent[]): string {
  if (events.length === 0) return 'Nothing is set aside.';
  return table([
    ['SERVICE', 'TOPIC', 'KEY', 'LAST FAILED', 'ERROR'],
    ...events.map((one) => [one.service, one.topic, one.key, one.failTime, one.error]),
  ]);
}
