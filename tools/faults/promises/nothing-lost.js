/** Whatever the server acknowledged to a client is there, and only once. */
export function* nothingLost({ errands, cards, setAside }) {
  for (const { key, title, comments, stops, approvals } of errands) {
    const made = cards.filter((card) => card.title === title);
    if (made.length !== 1 || made[0].key !== key) {
      yield `${key} was created once, and the board has it ${made.length} times.`;
      continue;
    }
    const [{ history, receipts }] = made;
    for (const comment of comments) {
      const { length } = history.filter(({ text }) => text === comment);
      if (length !== 1) yield `${key} has the comment "${comment}" ${length} times.`;
    }
    const stopped = history.filter(
      ({ kind, text }) => kind === 'action' && text === 'Pressed Stop.',
    );
    if (stopped.length < stops) yield `${key} was stopped, and its history does not say so.`;
    const approved = approvals.some(({ acknowledged }) => acknowledged);
    if (approved && receipts.some(({ approvers }) => approvers.length === 0)) {
      yield `${key} was approved, and its receipt names no approver.`;
    }
  }
  for (const { service, topic, key, error } of setAside) {
    yield `The ${service} service never handled ${topic} ${key}: ${error}`;
  }
}
