import { allows } from './accounts.js';

const failure = (type: string, message: string) => ({ data: null, errors: [{ type, message }] });

const setDraft = (field: string, draft: boolean) =>
  function ({ github, grant }, { id }) {
    if (!allows(grant, 'pull_requests', 'write'))
      return failure('FORBIDDEN', 'Resource not accessible');
    for (const repository of github.repositories.values()) {
      const pull = repository.pulls.find((candidate) => `PR_${candidate.id}` === id);
      if (!pull) continue;
      if (draft && !repository.settings.drafts) {
        return failure(
          'UNPROCESSABLE',
          'Draft pull requests are not supported in this repository.',
        );
      }
      repository.change(pull, draft ? 'converted_to_draft' : 'ready_for_review', { draft });
      return { data: { [field]: { clientMutationId: null } } };
    }
    return failure('NOT_FOUND', `Could not resolve to a node with the global id of '${id}'`);
  };

function node({ github }, { id }) {
  for (const repository of github.repositories.values()) {
    const pull = repository.pulls.find((candidate) => `PR_${candidate.id}` === id);
    if (!pull) continue;
    const state = pull.mergeCommit ? 'MERGED' : pull.state.toUpperCase();
    const isMergeQueueEnabled = !!repository.protections.get(pull.base)?.queue;
    return { data: { node: { state, isMergeQueueEnabled, isInMergeQueue: !!pull.queued } } };
  }
  return failure('NOT_FOUND', `Could not resolve to a node with the global id of '${id}'`);
}

const fields = {
  node,
  markPullRequestReadyForReview: setDraft('markPullRequestReadyForReview', false),
  convertPullRequestToDraft: setDraft('convertPullRequestToDraft', true),
};

/** No GraphQL engine: it knows a document by a field's name, and gives that field's one answer. */
function graphql(call) {
  const field = Object.keys(fields).find((name) => call.body.query.includes(`${name}(`));
  return field ? fields[field](call, call.body.variables) : failure('UNKNOWN', 'Unknown document');
}

export const graphqlRoutes = [['POST /graphql', 'metadata=read', graphql]];
