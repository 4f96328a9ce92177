export type * from './library/api.ts';
export { open } from './library/open.ts';
