import { useMantineColorScheme } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { useCaller } from '../login/caller.context.js';
import { useProjects } from '../projects/projects.hook.js';
import type { Command } from './command.js';
import { BINDINGS } from './keys.js';
import { Keys } from './keys.view.js';
import { openOverlay } from './overlay.js';
import { placesOf } from './places.js';

/** The commands that need no card. */
export function usePlaceCommands(project?: string): Command[] {
  const navigate = useNavigate();
  const { projects = [] } = useProjects();
  const { toggleColorScheme } = useMantineColorScheme();
  return [
    ...placesOf(useCaller(), project).map(({ name, to, key }) => ({
      id: to,
      group: 'Go to',
      label: name,
      aside: key && <Keys keys={BINDINGS[key][1]} />,
      run: () => void navigate({ to }),
    })),
    ...projects.map(({ key, name }) => ({
      id: key,
      group: 'Projects',
      label: name === key ? key : `${key} ${name}`,
      run: () => void navigate({ to: '/projects/$project', params: { project: key } }),
    })),
    { id: 'theme', group: 'Yardmaster', label: 'Switch light and dark', run: toggleColorScheme },
    {
      id: 'keys',
      group: 'Yardmaster',
      label: 'Show the keys',
      aside: <Keys keys={BINDINGS.sheet[1]} />,
      run: () => openOverlay('keys'),
    },
  ];
}
