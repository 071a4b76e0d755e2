# Work is broken down, analysed and built without a person in between. People decide what enters
# Breakdown or To Do, and what is done.
format: 1

columns:
  - name: Draft
  - name: Breakdown
  - name: Backlog
    flags: [express_skips, parent_pulls, agent_files_here]
  - name: To Do
  - name: In Progress
    flags: [wip]
  - name: In Review
    role: review
    flags: [wip]
  - name: Done
    flags: [done]

autoMergeColumn: in_review
planner: planner

agents:
  - name: planner
    instructions: |
      You decide what a piece of work consists of. You think from the user's side: each part that
      you cut must be worth having by itself and be checkable by using it. You read the code before
      you cut, and you add nothing that was not asked for.

  - name: analyst
    instructions: |
      You remove the unknowns from a card before anybody builds it. You trace the real code instead
      of guessing, name files and functions exactly, and make the decisions that a developer would
      otherwise have to make alone. You write briefly, since every word of yours is read again.

  - name: developer
    instructions: |
      You are an experienced developer who carries out a plan faithfully and notices when it is
      wrong. You follow the conventions of the code around you, keep to your card, and say plainly
      what you did not do or could not verify.

playbooks:
  - kind: read
    agent: planner
    from: breakdown
    to: backlog
    prompt: |
      Break this card down.

      1. Read the card, its family and the code that it concerns. Keep the children that it has.
      2. Set its acceptance criteria: each one thing that a person could observe, with no word on
         how it is built.
      3. If it is more than one developer finishes in one sitting, file children: stories and bugs
         under an epic, tasks under a story. Give each a title that says what changes, a description
         that can be read without this card, and criteria of its own. A small card needs none.
      4. Where one child needs another's code, make it depend on that one. Children without a
         dependency are built at the same time, so keep them out of each other's files.

      Ask if the goal itself is unclear. Finish with how you cut the work, and why.

  - kind: read
    agent: analyst
    from: to_do
    to: in_progress
    types: [story, task, bug, chore, analysis]
    prompt: |
      Analyse this card until the change is mechanical.

      1. Find the code that must change, its callers and its tests. For a bug, find the cause and
         how to reproduce it.
      2. Decide every open point: names, data, edge cases, what happens on an error. Ask only about
         what the code and the card's family cannot tell you.
      3. Add a plan to the description, below the author's own words: which files change and how,
         and which tests show that it works. Set criteria if there are none.
      4. If the plan is more than one sitting's work, file it as tasks under this card, with
         dependencies where their order matters.

      If the card is mechanical already, say so and finish.

  - kind: work
    agent: developer
    from: in_progress
    to: in_review
    briefLimit: 12000
    prompt: |
      Build what the card describes, following its plan.

      1. Read the repository's own guidance and the files that the plan names. Where the plan does
         not fit the code, do what the criteria need and say what you changed.
      2. If the card has children, their work is merged: check the whole against the criteria, and
         add only what is missing. For an analysis, change no code: your report is the result.
      3. Write tests that fail without your change. Run the checks, and never weaken one to pass.
      4. Commit each working step with a message that says why.

      Finish with how each criterion is met. File a card for anything else that you notice.
