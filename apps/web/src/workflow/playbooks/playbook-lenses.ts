import type { Playbook, Workflow } from '#workflow';
import { itemOf, type Part, setting } from '../changes/lens.js';

/** A playbook has no id, and its index shifts as others come and go. This stays. */
export function nameOf({ playbooks }: Workflow, playbook: Playbook) {
  const { agent, from } = playbook;
  const alike = playbooks.filter((each) => each.agent === agent && each.from === from);
  return `${agent}.${from}.${alike.indexOf(playbook)}`;
}

export function playbookPart(name: string) {
  const [agent, from, place] = name.split('.');
  return itemOf(
    setting('playbooks'),
    (all) => all.filter((each) => each.agent === agent && each.from === from)[Number(place)],
  );
}

export const newPlaybookPart = itemOf(setting('playbooks'), () => undefined);

/** Whether a playbook is the first listed of those from its column. */
export function firstPart(name: string): Part<boolean> {
  const { read, write } = playbookPart(name);
  const firstAt = ({ playbooks }: Workflow, playbook?: Playbook) =>
    playbooks.findIndex(({ from }) => from === playbook?.from);
  return {
    read: (workflow) => workflow.playbooks[firstAt(workflow, read(workflow))] === read(workflow),
    write(workflow) {
      const playbook = read(workflow);
      if (!playbook) return workflow;
      const others = write(workflow, undefined).playbooks;
      return { ...workflow, playbooks: others.toSpliced(firstAt(workflow, playbook), 0, playbook) };
    },
  };
}
