import { create } from '@bufbuild/protobuf';
import { JobEnvironmentSchema } from '#browser-contracts/board/v1/environment';
import type { Project } from '#browser-contracts/board/v1/project';
import { projects } from '../api/clients.js';
import { isStale } from '../api/refusal.js';
import { same } from '../forms/edits.js';
import { MOST_TRIES } from '../forms/settings-form.hook.js';
import type { Entry, EntryKind, EnvironmentEdit } from './entry-kinds.js';

export const environmentOf = ({ environment }: Project) =>
  environment ?? create(JobEnvironmentSchema);

export const findEntry = (project: Project, kind: EntryKind, key: string) =>
  kind.entriesOf(environmentOf(project)).find((entry) => entry.key === key);

interface Change {
  kind: EntryKind;
  key: string;
  /** The entry as the person saw it. It is unset if they saw none. */
  seen?: Entry;
  environmentEdit: EnvironmentEdit;
}

/** Optimistic locking: returns false, and changes nothing, if the entry is no longer as it was seen. */
export async function changeEntry(project: string, { kind, key, seen, environmentEdit }: Change) {
  for (let tries = 1; ; tries++) {
    const present = await projects.getProject({ project });
    if (!same(findEntry(present, kind, key), seen)) return false;
    try {
      await projects.updateProject({ project, environmentEdit, version: present.version });
      return true;
    } catch (error) {
      if (!isStale(error) || tries === MOST_TRIES) throw error;
    }
  }
}
