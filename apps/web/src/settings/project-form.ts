import type { MessageInitShape } from '@bufbuild/protobuf';
import { type Project, ProjectSchema } from '#browser-contracts/board/v1/project';
import { projects } from '../api/rpc.client.js';
import { maskOf } from '../api/update-mask.js';

/** Where a settings form reads and writes, if its fields are settings of the project itself. */
export function inProject<Values>(
  stored: Project,
  settingsOf: (change: Partial<Values>, present: Project) => MessageInitShape<typeof ProjectSchema>,
) {
  const project = stored.key;
  return {
    stored,
    read: () => projects.getProject({ project }),
    write(change: Partial<Values>, present: Project) {
      const settings = settingsOf(change, present);
      const updateMask = maskOf(ProjectSchema, settings);
      return projects.updateProject({ project, settings, updateMask, version: present.version });
    },
  };
}
