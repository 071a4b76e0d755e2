// A week's cards for each preset, on the sample project. The countdown's first try fails its check.
import type { CreateCardRequest } from '#contracts/board/v1/card_service';

/** A card, and what a person and the script agent do with it. */
export interface CardScript extends Partial<Omit<CreateCardRequest, 'assignee'>> {
  title: string;
  assignee?: { agent: string };
  /** The title of a card that this one depends on. */
  after?: string;
  /** The person parks the card with this reason. */
  parked?: string;
  /** The person presses Run. */
  run?: boolean;
  /** The person waits until the card is in this column, and then does `next`. */
  until?: string;
  next?: 'merge' | 'accept';
  /** The agent asks this question. */
  asks?: { question: string; options: string[] };
  /** The agent prints these lines, and never finishes. */
  works?: string[];
  /** The agent files cards with these titles. */
  children?: string[];
  /** The agent attaches this report. */
  report?: string;
  /** A reviewer rejects the first try with this finding. */
  objects?: string;
}

export type Preset = 'simple' | 'flow' | 'team';

const greeting = { title: 'Greet travellers by the time of day' };
const countdown = {
  title: 'Count down to the next train',
  description: 'Show how many minutes are left until the next departure.',
};
const clock = {
  title: 'Hang up a station clock',
  description: 'Show the time above the departures, as `07:05`.',
  criteria: ['Hours and minutes have two digits each', 'It stands above the departures'],
};
const cancelled = {
  title: 'Mark cancelled trains in red',
  asks: {
    question: 'Should a cancelled train stay on the board until its departure time?',
    options: ['Keep it, struck through', 'Remove it at once'],
  },
};
const overflow = {
  title: 'Timetable overflows on a narrow phone',
  type: 'bug',
  priority: 'high',
  works: ['Reading panels/departures.js', 'Trying the page at 320 pixels'],
};
const weather = {
  title: 'Show the weather at each destination',
  parked: 'No forecast licence yet',
};
const announce = { title: 'Announce platform changes' };

export const WEEKS: Record<Preset, { key: string; name: string; cards: CardScript[] }> = {
  simple: {
    key: 'STN',
    name: 'Little Station',
    cards: [
      { ...greeting, run: true, until: 'finished', next: 'merge' },
      {
        title: 'Put a bench on platform 1',
        type: 'chore',
        run: true,
        until: 'finished',
        next: 'merge',
      },
      { ...countdown, run: true, until: 'finished' },
      { ...cancelled, run: true },
      { ...overflow, run: true },
      weather,
      { title: 'Count down in seconds for the last minute', after: countdown.title, run: true },
      clock,
      { ...announce, column: 'inbox' },
      { title: 'Signing in twice leaves two cookies', type: 'bug', column: 'inbox' },
    ],
  },
  flow: {
    key: 'TIX',
    name: 'Tickets',
    cards: [
      {
        title: 'Sell tickets at the station',
        type: 'epic',
        column: 'breakdown',
        children: [
          'List the fares',
          'Pay for a ticket by card',
          'Print a ticket with its platform',
        ],
      },
      { ...greeting, column: 'to_do', until: 'in_review', next: 'merge' },
      { ...clock, column: 'to_do', until: 'in_review' },
      { ...cancelled, column: 'to_do' },
      { ...overflow, column: 'in_progress' },
      { ...weather, column: 'backlog' },
      announce,
    ],
  },
  team: {
    key: 'NET',
    name: 'Rail Network',
    cards: [
      { ...greeting, column: 'todo', until: 'human_uat', next: 'accept' },
      {
        title: 'Say which platforms have a lift',
        column: 'todo',
        objects: 'The entry does not say what happens when a lift is out of order.',
        until: 'human_uat',
      },
      {
        title: 'How should travellers search the timetable?',
        type: 'analysis',
        column: 'todo',
        report:
          '<h1>Searching the timetable</h1><p>Filter the rows in the browser: five trains need no index.</p>' +
          '<h2>Plan</h2><ol><li>Add a search box</li><li>Keep the search in the address</li></ol>',
        until: 'analysis_review',
      },
      {
        title: 'Show connections at the Harbour',
        column: 'todo',
        asks: { question: 'Do ferries count as connections?', options: ['Yes', 'Only trains'] },
      },
      { ...overflow, column: 'todo', assignee: { agent: 'frontend-developer' } },
      weather,
      { title: 'Serve a second station', type: 'epic' },
      announce,
    ],
  },
};
