/** Every day's trains, the earliest first. */
export const TRAINS = [
  { time: '06:40', to: 'Harbour', platform: 1 },
  { time: '09:15', to: 'Old Mill', platform: 2 },
  { time: '12:30', to: 'High Meadow', platform: 1 },
  { time: '17:05', to: 'Lighthouse', platform: 2 },
  { time: '21:50', to: 'Harbour', platform: 1 },
];
