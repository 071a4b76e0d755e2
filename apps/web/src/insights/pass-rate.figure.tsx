import type { PassRates } from '#browser-contracts/review/v1/scorecard';
import { Figure } from './figure.view.js';

export function PassRateFigure({ agents }: PassRates) {
  const title = 'First-time pass rate';
  if (agents.length === 0) {
    const summary = "No agent's work was judged. Approve or reject a card, or choose more days.";
    return <Figure title={title} summary={summary} />;
  }
  const judged = agents.reduce((sum, { judgedCards }) => sum + judgedCards, 0);
  const passed = agents.reduce((sum, { firstTimePasses }) => sum + firstTimePasses, 0);
  const values = agents.map((each) => (100 * each.firstTimePasses) / each.judgedCards);
  return (
    <Figure
      title={title}
      summary={
        <>
          <b>
            {passed} of {judged}
          </b>{' '}
          passed without being sent back.
        </>
      }
      plot={{
        shape: 'rows',
        by: 'Agent',
        labels: agents.map(({ agent }) => agent),
        series: [{ name: 'Passed', color: 'var(--good)', values }],
        format: (rate) => `${Math.round(rate)}%`,
        most: 100,
        notes: {
          name: 'Cards',
          values: agents.map((each) => `${each.firstTimePasses} of ${each.judgedCards}`),
        },
      }}
    />
  );
}
