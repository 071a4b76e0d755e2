import { useLocalStorage } from '@mantine/hooks';
import { useMatchRoute } from '@tanstack/react-router';
import { lazy, Suspense, useCallback } from 'react';
import { useProject } from './project.context.js';

const FirstSteps = lazy(() => import('./first-steps.view.js'));

export const firstStepsKey = (project: string) => `yardmaster.first-steps-over.${project}`;

/** Above an owner's board. Once they are over, the steps cost neither a script nor a call. */
export function FirstStepsGate() {
  const { project, is } = useProject();
  const onBoard = useMatchRoute()({ to: '/projects/$project' });
  const [over, setOver] = useLocalStorage({
    key: firstStepsKey(project.key),
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const end = useCallback(() => setOver(true), [setOver]);
  if (over || !onBoard || project.sample || !is('owner')) return null;
  return (
    <Suspense>
      <FirstSteps onOver={end} />
    </Suspense>
  );
}
