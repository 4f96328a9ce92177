import { localMinute, MINUTE } from '../../../core/base/time.ts';
import { counted } from '../../../core/base/strings.ts';
import { usd } from '../../../core/domain/model-call.ts';
import { oneLine, paint, shownPath, type Terminal } from '../../../core/text/terminal.ts';
import { paidBy } from '../../audit/view/wording.ts';
import { AUDIT_RETRY_MS, type WatchEvent } from '../events.ts';

function describe(terminal: Terminal, event: WatchEvent): string {
  switch (event.kind) {
    case 'watching':
      return `Watching ${shownPath(terminal, event.telemetry)}. Next scheduled audit: ${localMinute(event.nextAuditAt)} ("${event.cron}"). Ctrl-C stops.`;
    case 'reloaded':
      return `Read the config again. Next scheduled audit: ${localMinute(event.nextAuditAt)} ("${event.cron}").`;
    case 'stored':
      return `Stored ${counted(event.invocations, 'new invocation')}.`;
    case 'auditing':
      return 'An audit is due. Running it.';
    case 'audited': {
      const spent = event.costUsd > 0 ? ` spent ${usd(event.costUsd)}${paidBy(event.payers)}, and` : '';
      return `The audit${spent} has ${counted(event.findings, 'finding')}: ${shownPath(terminal, event.report)}`;
    }
    case 'audit-failed':
      return `The audit failed, and will be tried again in ${AUDIT_RETRY_MS / MINUTE} minutes. ${event.message}`;
    case 'problem':
      return `Still watching, but: ${event.message}`;
  }
}

/** One line for a log. */
export function renderWatchEvent(terminal: Terminal, event: WatchEvent, at: number): string {
  return `${paint(terminal, 'dim', localMinute(at))}  ${oneLine(describe(terminal, event))}`;
}
