import type { Project } from '#contracts/board/v1/project';
import type { ForgeSettings } from '#contracts/release/v1/forge';
import { conventionProperties } from '../forge/convention-options.js';
import { budgetProperties } from '../spending/spending.view.js';
import { properties } from '../terminal/table.js';
import { paragraphs } from '../terminal/text.js';
import { environmentTable } from './environment.view.js';

export function createdPage(project: Project, forge?: ForgeSettings): string {
  const { key, sample } = project;
  const next = sample
    ? `Its agent is a script. See its cards with \`yardmaster card list ${key}\`.`
    : `Next, try its commands on a runner with \`yardmaster project try ${key}\`.\n` +
      `Then add a card with \`yardmaster card add ${key} TITLE\`.`;
  return paragraphs(projectPage(project, forge), next);
}

export function projectPage(project: Project, forge?: ForgeSettings): string {
  const unchecked = project.mergeUnchecked ? ', even with no check' : '';
  const { environment } = project;
  const settings = properties({
    Project: project.name === project.key ? project.key : `${project.key} (${project.name})`,
    Repository: forge?.url,
    ...(forge && conventionProperties(forge)),
    'Branch template': project.branchTemplate,
    'Message template': project.messageTemplate,
    Install: environment?.installCommand || 'none',
    'Set-up': project.setupCommand || 'none',
    Check: project.checkCommand || 'none',
    'Auto-merge': project.autoMerge ? `on${unchecked}` : 'off',
    'Human review': project.humanReview ? 'on' : 'off',
    'Ask first': project.askFirst ? 'on' : 'off',
    Stacking: project.stacking ? 'on' : 'off',
    'Rounds at once': project.maxRounds,
    'Runner tags': project.tags.join(', '),
    ...budgetProperties(project.budgets),
  });
  return paragraphs(settings, environment && environmentTable(environment));
}
