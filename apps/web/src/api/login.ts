// The token is not kept in a cookie: a cookie for 127.0.0.1 is sent to every port there, and
// agents' dev servers listen on some.
const KEY = 'yardmaster.token';

const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event('change'));

addEventListener('storage', ({ key }) => {
  if (key === KEY || key === null) announce();
});

let lost = false;

/** This browser's login, shared by its tabs. */
export const login = {
  token: () => localStorage.getItem(KEY),
  begin: (token: string) => {
    lost = false;
    localStorage.setItem(KEY, token);
    announce();
  },
  /** True if this tab found that its login had expired or been revoked. */
  wasLost: () => lost,
  end: ({ atWill = false } = {}) => {
    lost = !atWill;
    localStorage.removeItem(KEY);
    announce();
  },
  subscribe: (listener: () => void) => {
    changes.addEventListener('change', listener);
    return () => changes.removeEventListener('change', listener);
  },
};
