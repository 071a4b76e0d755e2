import { allows } from '../accounts.js';
import type { Call, Route } from '../api.js';

type Document = Call<{ query: string; variables: { id: string } }>;

const FIELDS = ['node', 'markPullRequestReadyForReview', 'convertPullRequestToDraft'] as const;

const failure = (type: string, message: string) => ({ data: null, errors: [{ type, message }] });

/** This is no GraphQL engine. It recognises a document by a field's name, and answers that field. */
function graphql({ github, grant, body: { query, variables } }: Document) {
  const field = FIELDS.find((name) => query.includes(`${name}(`));
  if (!field) return failure('UNKNOWN', 'Unknown document');
  if (field !== 'node' && !allows(grant, 'pull_requests', 'write')) {
    return failure('FORBIDDEN', 'Resource not accessible');
  }
  for (const repository of github.repositories.values()) {
    const pull = repository.pulls.find(({ id }) => `PR_${id}` === variables.id);
    if (!pull) continue;
    if (field === 'node') {
      const state = pull.mergeCommit ? 'MERGED' : pull.state.toUpperCase();
      const isMergeQueueEnabled = !!repository.protections.get(pull.base)?.queue;
      return { data: { node: { state, isMergeQueueEnabled, isInMergeQueue: !!pull.queued } } };
    }
    const draft = field === 'convertPullRequestToDraft';
    if (draft && !repository.settings.drafts) {
      return failure('UNPROCESSABLE', 'Draft pull requests are not supported in this repository.');
    }
    repository.change(pull, draft ? 'converted_to_draft' : 'ready_for_review', { draft });
    return { data: { [field]: { clientMutationId: null } } };
  }
  return failure(
    'NOT_FOUND',
    `Could not resolve to a node with the global id of '${variables.id}'`,
  );
}

export const graphqlRoutes: Route[] = [['POST /graphql', 'metadata=read', graphql]];
