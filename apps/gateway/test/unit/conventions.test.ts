import { MethodOptions_IdempotencyLevel as Level } from '@bufbuild/protobuf/wkt';
import { readApi } from '../../src/ingress/api.js';

/** The RPCs that change something, but are not marked idempotent and take no request id. */
const NO_REQUEST_ID = {
  'spends or makes a one-time code, for which signing in begins again': [
    ...['SignIn', 'AcceptInvitation', 'FinishSignOn', 'Enrol'],
    ...['BeginDeviceLogin', 'ConfirmDeviceLogin'],
    ...['BeginAddPasskey', 'FinishAddPasskey', 'BeginPasskeySignIn', 'FinishPasskeySignIn'],
  ],
  'is for a round': ['AttachReport', 'EditReport', 'ReplyToReportComment', 'SubmitVerdict'],
  'only passes on to other RPCs': ['CallTool'],
  'is for a runner': [
    ...['Connect', 'ReportAttempt', 'AppendTranscript'],
    ...['UploadDemoFile', 'LeaveFleet'],
  ],
  'is for a service': [
    ...['ConnectRepository', 'CreateSampleRepository', 'ReceiveWebhook'],
    ...['SignInOperator', 'TickLeases'],
  ],
};

/** The lists without pages, and what keeps each short. */
const BOUNDED = {
  ListCommitFiles: 'one commit',
  ListDemos: 'the latest 50',
  ListEventTypes: 'a fixed table',
  ListMessages: 'what one round has not heard',
  ListPasskeys: 'a limit of 20',
  ListPullRequests: 'one for each branch of a card',
  ListReportComments: 'a limit of 300',
  ListSavedWork: 'one for each worktree that a card has lost',
  ListScorecards: 'one for each agent',
  ListSecretFingerprints: 'the limit on secrets',
  ListSecrets: 'a limit of 50',
  ListTools: 'a fixed table',
  ListWebhookDeliveries: 'the latest 100',
  ListWebhooks: 'a limit of 20',
  ListWork: "the fleet's slots",
};

const rpcs = readApi().filter(({ parent }) => parent.typeName.startsWith('yardmaster.'));
const namesOf = (methods) => methods.map(({ name }) => name).sort();

it('makes every RPC safe to repeat, by its nature or by a request id', () => {
  const unsafe = rpcs.filter(
    ({ idempotency, input }) => idempotency === Level.IDEMPOTENCY_UNKNOWN && !input.field.requestId,
  );
  expect(namesOf(unsafe)).toEqual(Object.values(NO_REQUEST_ID).flat().sort());
});

it('pages every list that can grow', () => {
  const unpaged = rpcs.filter(
    ({ name, input, output }) =>
      name.startsWith('List') &&
      !(input.field.pageSize && input.field.pageToken && output.field.nextPageToken),
  );
  expect(namesOf(unpaged)).toEqual(Object.keys(BOUNDED).sort());
});
