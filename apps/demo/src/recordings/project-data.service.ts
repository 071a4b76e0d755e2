import { ProjectData } from '#service';

const OF_PROJECTS_DEMO = 'demo IN (SELECT id FROM demos WHERE project = $1)';

export class ProjectDataService extends ProjectData {
  readonly rows = [
    ...['chunks', 'files'].map((table) => ({ table, where: OF_PROJECTS_DEMO })),
    ...['demos', 'cards', 'projects'].map((table) => ({ table, where: 'project = $1' })),
  ];
}
