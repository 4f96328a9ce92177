import { asRecord } from '../../../core/base/json.ts';
import { contentText } from './content.ts';

/** The model of a reply that Claude Code wrote itself. */
export const CLIENT_MODEL = '<synthetic>';
/** Some versions do not flag these replies of the client's own as errors. */
const OUTAGE = /^API Error|limit reached|hit your .{0,30}limit/i;

/** Whether a reply only says that the model could not be reached. A run that ends on one is not completed. */
export function isUsageLimitOrOutage(record: Record<string, unknown>): boolean {
  const { model, content } = asRecord(record.message);
  return record.isApiErrorMessage === true || (model === CLIENT_MODEL && OUTAGE.test(contentText(content)));
}
