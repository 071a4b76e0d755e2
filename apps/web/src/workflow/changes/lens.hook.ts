import { useMutationState } from '@tanstack/react-query';
import { useCommand } from '../../design/command.hook.js';
import { useTabDraft } from '../../design/draft.hook.js';
import { useProject } from '../../projects/project.hook.js';
import { same } from '../../forms/edits.js';
import { useWorkflow } from '../workflow.hook.js';
import type { Part } from './lens.js';
import { changeWorkflow } from './proposal.js';
import { Collision, problemsOf, Refused } from './refused.js';

interface Edit<Value> {
  value: Value;
  /** What the person saw when they began. */
  base: Value;
}

type Outcome = 'applied' | 'cancelled' | 'refused' | 'kept';

function usePartCommand<Value>(part: Part<Value>) {
  const { project } = useProject();
  return useCommand(({ value, base }: Edit<Value>) =>
    changeWorkflow(project.key, (workflow) => {
      const present = part.read(workflow);
      if (same(present, value)) return workflow;
      if (!same(present, base)) throw new Collision();
      return part.write(workflow, value);
    }),
  );
}

/** For a control that applies at once, and goes back if it is refused. */
export function usePart<Value>(part: Part<Value>) {
  const saved = part.read(useWorkflow());
  const command = usePartCommand(part);
  const value = command.isPending ? command.variables.value : saved;
  // The next change may well be the remedy, after which the refusal would mislead.
  const starts = useMutationState({ select: ({ state }) => state.submittedAt });
  const latest = starts.every((start) => start <= command.submittedAt);
  return {
    value,
    set: (next: Value) => command.mutate({ value: next, base: value }),
    problems: latest ? problemsOf(command.error) : [],
  };
}

/** For one line that is typed and then applied. It is kept until it has been applied or discarded. */
export function useTypedPart<Value>(name: string, part: Part<Value>) {
  const { project } = useProject();
  const saved = part.read(useWorkflow());
  const command = usePartCommand(part);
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
      // More may have been typed while this was on its way.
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
