/**
 * Who may call each RPC, about one project and a card in it. Everyone else must be refused.
 *
 * People rank outsider, viewer, member, approver, owner, admin, and keys rank outsiderKey,
 * viewerKey, key (a member's), ownerKey. A heading names the lowest of each that is let in.
 * The round works on the card, and the runner may serve the project. `nobody` is a caller without a login.
 */
export const WHO_MAY_CALL = {
  'nobody outsider': `
    SignIn PreviewInvitation AcceptInvitation GetSignOn BeginSignOn FinishSignOn
    BeginDeviceLogin GetDeviceLogin BeginPasskeySignIn FinishPasskeySignIn`,
  'nobody outsider outsiderKey runner': `Enrol`,

  outsider: `
    CreateLoginLink SignOut ListLogins RevokeLogin ConfirmDeviceLogin RevokeKey TakeOverKey
    GetAccount BeginAccountLink BeginAddPasskey FinishAddPasskey ListPasskeys RemovePasskey
    GetTelegramLink CreateTelegramCode DeleteTelegramLink`,
  'outsider outsiderKey': `
    GetCaller GetGrpcAddress ListProjects ListEventTypes ListWork ListQueue ListRunners
    ListNeeds WatchNeeds`,

  'viewer viewerKey round': `
    GetWorkflow GetBoard GetCard ListCards ListHistory ReadTranscript
    ListPullRequests GetDiff ListSavedWork GetTrain GetDelivery ListReleases GetRelease GetTrial
    GetEvidence ListLineComments ListScorecards GetReport ListReportVersions ListReportComments
    GetDemoSettings ListDemos`,
  'viewer viewerKey round runner': `GetProject`,
  'viewer viewerKey': `
    GetSpending WatchProject ListEvents WatchEvents ListMembers ReadDemoFile
    GetInsights GetPassRates GetFleetUse WatchActivity FindVideos SearchCards`,

  'member key round': `CreateCard UpdateCard CreateComment AskQuestion`,
  'member key runner': `GetRepository`,
  'member key': `
    MoveCard ArchiveCard RestoreCard RunCard StopCard RecheckCard SendFeedback PlanGoal AnswerQuestion
    CheckWorkflow ApplyWorkflow ListSecrets GetForgeSettings GetDestinations`,
  member: `
    ParkCard AcceptCard AcceptSuggestion RequestChanges ResumeSavedWork
    CountDrafts CreateLineComment UpdateLineComment DeleteLineComment SendLineComments
    CreateReportComment UpdateReportComment DeleteReportComment ReopenReportComment SendReportComments`,

  approver: `MergeCard CutRelease SettleRelease JudgeRelease`,

  'owner ownerKey': `
    SetSecret RemoveSecret UpdateDemoSettings GetWebhookAddress
    UpdateForgeSettings GetWebhookSecret RenewWebhookSecret ListAuditEntries ExportAuditEntries
    ListWebhooks UpdateWebhook DeleteWebhook RenewSigningSecret TestWebhook RetryWebhook
    ListWebhookDeliveries StartTrial StopTrial`,
  owner: `
    UpdateProject AllowHost DenyHost ClearInstalls RemoveProject GetProjectRemoval
    UpdateDelivery SetMemberRole RemoveMember CreateKey ListKeys
    CreateInvitation ListInvitations RevokeInvitation`,

  admin: `
    CreateProject CreateSampleProject InspectRepository CreateWebhook
    ListPeople CreateRecoveryLink SetAdmin SignOutPerson DeactivatePerson ReactivatePerson MergePeople
    CreateEnrolmentToken ListEnrolmentTokens RevokeEnrolmentToken DrainRunner RevokeRunner
    ListSetAsideEvents RetrySetAsideEvent`,

  'outsiderKey round': `ListTools CallTool`,
  round: `
    GetBrief GetCharge ListMessages SubmitVerdict AttachReport EditReport ReplyToReportComment`,
  runner: `
    Connect ReportAttempt LeaveFleet AppendTranscript UploadDemoFile GetAttemptSecrets GetGitCredential
    ListSecretFingerprints SignCommit`,

  // No token proves a service, so these are closed to every caller of the gateway.
  service: `
    SignInOperator FindMember ConfirmMerge ExplainJobs VerifyAttemptToken GetAttempt TickLeases
    VerifyRunner ConnectRepository CreateSampleRepository ReceiveWebhook ListCommitFiles
    CheckBranch SurveyRepository RemoveRepository PurgeProject`,
};
