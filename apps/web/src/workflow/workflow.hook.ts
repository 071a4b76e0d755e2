import { toJson } from '@bufbuild/protobuf';
import { type Workflow as Message, WorkflowSchema } from '#browser-contracts/board/v1/workflow';
import { parseWorkflow, type Workflow } from '#workflow';
import { useProject } from '../projects/project.hook.js';

/** Converts the API's message to the type that the rules in `#workflow` take. */
export function workflowOf(message: Message | undefined): Workflow {
  const parsed = parseWorkflow(message && toJson(WorkflowSchema, message));
  if ('problems' in parsed) throw new Error(parsed.problems[0]?.message);
  return parsed.workflow;
}

/** The rules compare columns by identity, so every component must get the same objects. */
const converted = new WeakMap<Message, Workflow>();

function sharedWorkflowOf(message: Message) {
  const workflow = converted.get(message) ?? workflowOf(message);
  converted.set(message, workflow);
  return workflow;
}

export function useWorkflow() {
  return sharedWorkflowOf(useProject().workflow);
}
