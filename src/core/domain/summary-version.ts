/**
 * Run summaries and grades of `incident` checks from another version are worked out again.
 * The build replaces this value with a digest of
 * summarize-run.ts and all the code that it uses, so a change to a detector needs no change here.
 */
export const SUMMARY_VERSION: string = 'source';
