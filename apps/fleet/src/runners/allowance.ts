/** Both lists travel in the header of every call that the runner makes. */
export const MOST_ALLOWED = 50;

export const PROJECT_KEY = /^[A-Za-z]{1,10}$/;
export const TAG = /^[^\s\p{Cc}]{1,64}$/u;
