/**
 * Run summaries and grades of `incident` checks from another version are worked out again.
 * The build replaces this value with a digest of the code that makes and stores summaries, so a change to a detector
 * needs no change here.
 */
export const SUMMARY_VERSION: string = 'source';
