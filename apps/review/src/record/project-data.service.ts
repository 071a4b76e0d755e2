import { OF_PROJECTS_CARD, ProjectData } from '#service';

const BY_CARD = ['rounds', 'judgements', 'heads', 'submissions', 'line_comments', 'reports'];

export class ProjectDataService extends ProjectData {
  readonly rows = [
    ...BY_CARD.map((table) => ({ table, where: OF_PROJECTS_CARD })),
    {
      table: 'report_comments',
      where: `${OF_PROJECTS_CARD} AND reopens IS NOT NULL`,
      set: 'reopens = NULL',
    },
    { table: 'report_comments', where: OF_PROJECTS_CARD },
    { table: 'scorecards', where: 'project = $1' },
  ];
}
