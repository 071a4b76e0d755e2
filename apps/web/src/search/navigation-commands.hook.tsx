import { useMantineColorScheme } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { useCaller } from '../api/caller.hook.js';
import { useProjects } from '../projects/project.hook.js';
import { destinationsOf } from './destinations.js';
import { openOverlay, type PaletteCommand } from './palette.js';
import { BINDINGS, KeyCaps } from './shortcuts.js';

/** The commands that need no card. */
export function useNavigationCommands(project?: string): PaletteCommand[] {
  const navigate = useNavigate();
  const { projects = [] } = useProjects();
  const { toggleColorScheme } = useMantineColorScheme();
  return [
    ...destinationsOf(useCaller(), project).map(({ name, to, key }) => ({
      id: to,
      group: 'Go to',
      label: name,
      aside: key && <KeyCaps keys={BINDINGS[key][1]} />,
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
      aside: <KeyCaps keys={BINDINGS.sheet[1]} />,
      run: () => openOverlay('keys'),
    },
  ];
}
