import { useQuery } from '@connectrpc/connect-query';
import { Group, NativeSelect, Stack, Text } from '@mantine/core';
import { IconFileText, IconHistory } from '@tabler/icons-react';
import { useState } from 'react';
import { ReportCommentService, ReportService } from '#browser-contracts/review/v1/report';
import { useCard, useCardSearch } from '../card-page/card.hook.js';
import { EmptyState, LoadingOrError } from '../design/empty-state.view.js';
import { Mark } from '../design/mark.view.js';
import { RefusalNotice } from '../design/notice.view.js';
import { TimeAgo } from '../design/time.view.js';
import { Comments } from './comments.view.js';
import { Decision } from './decision.view.js';
import { ReportFrame } from './frame.view.js';
import type { ReportDocument } from './report-document.js';
import classes from './report.module.css';
import { useVersions } from './reports.js';

export function ReportPage() {
  const card = useCard();
  const { versions, error } = useVersions(card);
  const [{ version }] = useCardSearch();
  if (card.type !== 'analysis' || versions?.length === 0) {
    return (
      <EmptyState icon={IconFileText} title="No report yet">
        The agent that works on an analysis attaches its report here.
      </EmptyState>
    );
  }
  if (!versions) return <LoadingOrError what="The report" error={error} />;
  const shown = version ?? versions.length;
  return <Reader key={shown} version={shown} latest={versions.length} />;
}

function Reader({ version, latest }: { version: number; latest: number }) {
  const { key: card } = useCard();
  const [, change] = useCardSearch();
  const { data: report, error } = useQuery(ReportService.method.getReport, { card, version });
  const listed = useQuery(ReportCommentService.method.listReportComments, { card });
  const comments = listed.data?.comments ?? [];
  const [reportDocument, setReportDocument] = useState<ReportDocument>();
  if (!report) return <LoadingOrError what="The report" error={error} />;

  const choices = Array.from({ length: latest }, (_, index) => ({
    value: String(latest - index),
    label: `Version ${latest - index}`,
  }));
  return (
    <Stack gap={12} className={classes.reader}>
      <Group className={classes.bar} gap="xs">
        <NativeSelect
          aria-label="Version"
          data={choices}
          value={version}
          onChange={({ currentTarget }) => {
            const chosen = Number(currentTarget.value);
            change({ version: chosen === latest ? undefined : chosen });
          }}
        />
        <Text size="sm" c="dimmed" flex={1}>
          {report.version?.agent}, <TimeAgo time={report.version?.saveTime} />
        </Text>
        {version === latest ? (
          <Decision comments={listed.data?.comments} />
        ) : (
          <Mark icon={IconHistory} tone="attention">
            An earlier version
          </Mark>
        )}
      </Group>
      <RefusalNotice error={listed.error} />
      <div className={classes.spread}>
        <ReportFrame html={report.html} onLoad={setReportDocument} />
        {reportDocument && <Comments report={reportDocument} comments={comments} />}
      </div>
    </Stack>
  );
}
