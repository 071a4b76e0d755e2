/** Of a host's six connections, one is for the stream of needs, and one stays free for calls. */
const MOST_STREAMS = 4;

interface Tab {
  id: number;
  streams: number;
  /** When its person last turned to it. */
  usedAt: number;
}

const self: Tab = { id: Math.random(), streams: 0, usedAt: Date.now() };
const others = new Map<number, Tab>();
const channel = new BroadcastChannel('yardmaster.streams');
const changes = new EventTarget();

function tell(change: Partial<Tab>) {
  channel.postMessage(Object.assign(self, change));
  changes.dispatchEvent(new Event('change'));
}

channel.addEventListener('message', ({ data: tab }: MessageEvent<Tab>) => {
  if (tab.streams > 0) others.set(tab.id, tab);
  else others.delete(tab.id);
  changes.dispatchEvent(new Event('change'));
});
for (const use of ['focus', 'pointerdown'])
  addEventListener(use, () => tell({ usedAt: Date.now() }));
addEventListener('pagehide', () => channel.postMessage({ ...self, streams: 0 }));

/** Shares the connections among windows that are visible at once, the last used first. */
export const streamShare = {
  /** Counts a stream of this tab's, until the returned function is called. */
  want() {
    tell({ streams: self.streams + 1 });
    return () => tell({ streams: self.streams - 1 });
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
