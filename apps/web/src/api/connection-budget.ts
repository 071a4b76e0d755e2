/**
 * A browser allows six connections to a host. The stream of needs takes one, and one stays free for
 * calls.
 */
const MOST_STREAMS = 4;

interface Tab {
  id: number;
  streams: number;
  /** When the person last focused or clicked this tab. */
  usedAt: number;
}

const self: Tab = { id: Math.random(), streams: 0, usedAt: Date.now() };
const others = new Map<number, Tab>();
const channel = new BroadcastChannel('yardmaster.streams');
const changes = new EventTarget();

function broadcast(change: Partial<Tab>) {
  channel.postMessage(Object.assign(self, change));
  changes.dispatchEvent(new Event('change'));
}

channel.addEventListener('message', ({ data: tab }: MessageEvent<Tab>) => {
  if (tab.streams > 0) others.set(tab.id, tab);
  else others.delete(tab.id);
  changes.dispatchEvent(new Event('change'));
});
for (const use of ['focus', 'pointerdown'])
  addEventListener(use, () => broadcast({ usedAt: Date.now() }));
addEventListener('pagehide', () => channel.postMessage({ ...self, streams: 0 }));

/**
 * Shares the browser's connections among the visible windows. The most recently used come first.
 */
export const connectionBudget = {
  /** Counts one more stream for this tab, until the returned function is called. */
  addStream() {
    broadcast({ streams: self.streams + 1 });
    return () => broadcast({ streams: self.streams - 1 });
  },
  isUsedUp: () => {
    const ahead = [...others.values()].filter(({ usedAt }) => usedAt > self.usedAt);
    return (
      ahead.length > 0 &&
      ahead.reduce((sum, { streams }) => sum + streams, self.streams) > MOST_STREAMS
    );
  },
  subscribe: (listener: () => void) => {
    changes.addEventListener('change', listener);
    return () => changes.removeEventListener('change', listener);
  },
};
