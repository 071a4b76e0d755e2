import { useMutationState } from '@tanstack/react-query';
import { useCommand } from '../../design/command.hook.js';
import { useTabDraft } from '../../design/draft.hook.js';
import { same } from '../../forms/edits.js';
import { useProject } from '../../projects/project.hook.js';
import { useWorkflow } from '../workflow.hook.js';
import type { Lens } from './lens.js';
import { changeWorkflow } from './proposal.js';
import { Collision, problemsOf, Refused } from './refused.js';

interface Edit<Value> {
  value: Value;
  /** The value that the person saw when they began to edit. */
  base: Value;
}

type Outcome = 'applied' | 'cancelled' | 'refused' | 'kept';

function useLensCommand<Value>(lens: Lens<Value>) {
  const { project } = useProject();
  return useCommand(({ value, base }: Edit<Value>) =>
    changeWorkflow(project.key, (workflow) => {
      const present = lens.read(workflow);
      if (same(present, value)) return workflow;
      if (!same(present, base)) throw new Collision();
      return lens.write(workflow, value);
    }),
  );
}

/** Serves a control whose change is applied at once, and is rolled back if it is refused. */
export function useLens<Value>(lens: Lens<Value>) {
  const saved = lens.read(useWorkflow());
  const command = useLensCommand(lens);
  const value = command.isPending ? command.variables.value : saved;
  // A refusal is hidden once any later change starts, because that change may well have fixed its
  // cause.
  const starts = useMutationState({ select: ({ state }) => state.submittedAt });
  const latest = starts.every((start) => start <= command.submittedAt);
  return {
    value,
    set: (next: Value) => command.mutate({ value: next, base: value }),
    problems: latest ? problemsOf(command.error) : [],
  };
}

/** Serves a line of typed text, which is kept until it is applied or discarded. */
export function useTypedLens<Value>(name: string, lens: Lens<Value>) {
  const { project } = useProject();
  const saved = lens.read(useWorkflow());
  const command = useLensCommand(lens);
  const [edit, setEdit] = useTabDraft<Edit<Value>>(`${project.key}.${name}`);
  const value = edit ? edit.value : saved;
  const base = edit ? edit.base : saved;
  const collided = command.error instanceof Collision;
  return {
    value,
    collided,
    edited: edit !== null,
    error: command.error,
    pending: command.isPending,
    type: (next: Value) => setEdit({ value: next, base }),
    /** Once the person has been told of a collision, saving replaces the other's change. */
    async save(): Promise<Outcome> {
      try {
        if (!(await command.mutateAsync({ value, base: collided ? saved : base }))) {
          return 'cancelled';
        }
      } catch (error) {
        return error instanceof Refused ? 'refused' : 'kept';
      }
      // The person may have typed more while the change was in flight.
      setEdit((now) => (!now || same(now.value, value) ? null : { ...now, base: value }));
      return 'applied';
    },
    revert: () => setEdit(null),
    discard: () => {
      setEdit(null);
      command.reset();
    },
  };
}
