import { useQuery } from '@connectrpc/connect-query';
import type { Card } from '#browser-contracts/board/v1/card';
import { ReportService } from '#browser-contracts/review/v1/report';

export function useVersions({ key, type }: Card) {
  const { data, error } = useQuery(
    ReportService.method.listReportVersions,
    { card: key },
    { enabled: type === 'analysis' },
  );
  return { versions: data?.versions, error };
}
