import type { Caller } from '#browser-contracts/gateway/v1/login';
import { SETTINGS_TABS } from '../settings/tabs.js';
import type { ShortcutName } from './shortcuts.js';

interface Destination {
  name: string;
  to: string;
  key?: ShortcutName;
}

/** Returns the pages that the palette and the shortcuts lead to. */
export function destinationsOf(caller: Caller, project?: string): Destination[] {
  return [
    ...(project ? destinationsIn(project) : []),
    { name: 'Needs me', to: '/needs', key: 'needs' },
    { name: 'Fleet', to: '/fleet', key: 'fleet' },
    { name: 'Logins', to: '/logins' },
    ...(caller.admin
      ? [
          { name: 'New project', to: '/welcome' },
          { name: 'Administration', to: '/admin' },
        ]
      : []),
  ];
}

function destinationsIn(project: string): Destination[] {
  const home = `/projects/${project}`;
  return [
    { name: 'Board', to: home, key: 'board' },
    { name: 'Merge train', to: `${home}/train`, key: 'train' },
    { name: 'Releases', to: `${home}/releases`, key: 'releases' },
    { name: 'Insights', to: `${home}/insights`, key: 'insights' },
    { name: 'Archive', to: `${home}/archive`, key: 'archived' },
    { name: 'Settings', to: `${home}/settings`, key: 'settings' },
    ...SETTINGS_TABS.flat()
      .map(({ label, to }) => ({ name: `Settings: ${label}`, to: to.replace('$project', project) }))
      .filter(({ to }) => to !== `${home}/settings`),
  ];
}
