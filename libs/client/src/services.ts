import {
  CardServiceDefinition,
  ConversationServiceDefinition,
  WorkServiceDefinition,
} from '#contracts/board/v1/card_service';
import { EventServiceDefinition } from '#contracts/board/v1/event';
import { InsightServiceDefinition } from '#contracts/board/v1/insight';
import { NeedServiceDefinition } from '#contracts/board/v1/need';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { SearchServiceDefinition } from '#contracts/board/v1/search';
import { WorkflowServiceDefinition } from '#contracts/board/v1/workflow';
import { DemoServiceDefinition } from '#contracts/demo/v1/demo';
import { OverviewServiceDefinition } from '#contracts/dispatcher/v1/overview';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { SecretServiceDefinition } from '#contracts/fleet/v1/secret';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { AuditServiceDefinition } from '#contracts/gateway/v1/audit';
import { DeviceLoginServiceDefinition } from '#contracts/gateway/v1/device_login';
import { DoorServiceDefinition } from '#contracts/gateway/v1/door';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { PasskeyServiceDefinition } from '#contracts/gateway/v1/passkey';
import {
  InvitationServiceDefinition,
  KeyServiceDefinition,
  MemberServiceDefinition,
  PersonServiceDefinition,
} from '#contracts/gateway/v1/people';
import { SetAsideServiceDefinition } from '#contracts/gateway/v1/set_aside';
import { AccountServiceDefinition, SignOnServiceDefinition } from '#contracts/gateway/v1/sign_on';
import { TelegramServiceDefinition } from '#contracts/gateway/v1/telegram';
import { ToolServiceDefinition } from '#contracts/gateway/v1/tool';
import { WebhookServiceDefinition } from '#contracts/gateway/v1/webhook';
import { ForgeServiceDefinition } from '#contracts/release/v1/forge';
import { PullRequestServiceDefinition } from '#contracts/release/v1/pull_request';
import { ReleaseServiceDefinition } from '#contracts/release/v1/release';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { SavedWorkServiceDefinition } from '#contracts/release/v1/saved_work';
import { TrainServiceDefinition } from '#contracts/release/v1/train';
import { TrialServiceDefinition } from '#contracts/release/v1/trial';
import { LineCommentServiceDefinition } from '#contracts/review/v1/line_comment';
import {
  ReportCommentServiceDefinition,
  ReportServiceDefinition,
} from '#contracts/review/v1/report';
import { ScorecardServiceDefinition } from '#contracts/review/v1/scorecard';
import { VerdictServiceDefinition } from '#contracts/review/v1/verdict';

/** Every service that a person or a key can call, by its name in the client. */
export const SERVICES = {
  account: AccountServiceDefinition,
  audit: AuditServiceDefinition,
  cards: CardServiceDefinition,
  conversation: ConversationServiceDefinition,
  demos: DemoServiceDefinition,
  deviceLogins: DeviceLoginServiceDefinition,
  door: DoorServiceDefinition,
  events: EventServiceDefinition,
  fleet: FleetServiceDefinition,
  forges: ForgeServiceDefinition,
  insights: InsightServiceDefinition,
  search: SearchServiceDefinition,
  invitations: InvitationServiceDefinition,
  keys: KeyServiceDefinition,
  lineComments: LineCommentServiceDefinition,
  logins: LoginServiceDefinition,
  members: MemberServiceDefinition,
  needs: NeedServiceDefinition,
  overview: OverviewServiceDefinition,
  passkeys: PasskeyServiceDefinition,
  people: PersonServiceDefinition,
  projects: ProjectServiceDefinition,
  pullRequests: PullRequestServiceDefinition,
  releases: ReleaseServiceDefinition,
  reportComments: ReportCommentServiceDefinition,
  reports: ReportServiceDefinition,
  repositories: RepositoryServiceDefinition,
  savedWork: SavedWorkServiceDefinition,
  scorecards: ScorecardServiceDefinition,
  secrets: SecretServiceDefinition,
  setAside: SetAsideServiceDefinition,
  signOn: SignOnServiceDefinition,
  telegram: TelegramServiceDefinition,
  tools: ToolServiceDefinition,
  trains: TrainServiceDefinition,
  transcripts: TranscriptServiceDefinition,
  trials: TrialServiceDefinition,
  verdicts: VerdictServiceDefinition,
  webhooks: WebhookServiceDefinition,
  work: WorkServiceDefinition,
  workflows: WorkflowServiceDefinition,
};
