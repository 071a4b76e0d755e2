// What the package exports as `yardmaster/client`.
export { allPages, eachItem } from '#paging';
export { Refusal, type RefusalCode } from '#refusal';
export type { CallOptions } from '#rpc';
export type { Card, HistoryEntry, Question, Round } from '#contracts/board/v1/card';
export type { Event } from '#contracts/board/v1/event';
export type { Project } from '#contracts/board/v1/project';
export { connect, type ConnectOptions, type Yardmaster } from './connect.js';
