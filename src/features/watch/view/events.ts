import { pluralize } from '../../../core/base/strings.ts';
import { formatLocalTime, MINUTE } from '../../../core/base/time.ts';
import { formatUsd } from '../../../core/domain/model-call.ts';
import { colorize, displayPath, type Terminal, toSingleLine } from '../../../core/text/terminal.ts';
import { formatPaidBy } from '../../audit/view/wording.ts';
import { AUDIT_RETRY_MS, type WatchEvent } from '../events.ts';

function describe(terminal: Terminal, event: WatchEvent): string {
  switch (event.kind) {
    case 'watching':
      return `Watching ${displayPath(terminal, event.telemetry)}. Next scheduled audit: ${formatLocalTime(event.nextAuditAt)} ("${event.cron}"). Ctrl-C stops.`;
    case 'reloaded':
      return `Read the config again. Next scheduled audit: ${formatLocalTime(event.nextAuditAt)} ("${event.cron}").`;
    case 'stored':
      return `Stored ${pluralize(event.invocations, 'new use')}.`;
    case 'auditing':
      return 'An audit is due. Running it.';
    case 'audited': {
      const spent = event.costUsd > 0 ? ` spent ${formatUsd(event.costUsd)}${formatPaidBy(event.payers)}, and` : '';
      const logs = event.written.map((file) => displayPath(terminal, file)).join(', ');
      return `The audit${spent} has ${pluralize(event.findings, 'finding')}: ${displayPath(terminal, event.report)}${logs && ` It wrote ${logs}`}`;
    }
    case 'audit-failed':
      return `The audit failed, and will be tried again in ${AUDIT_RETRY_MS / MINUTE} minutes. ${event.message}`;
    case 'problem':
      return `Still watching, but: ${event.message}`;
  }
}

/** One line for a log. */
export function renderWatchEvent(terminal: Terminal, event: WatchEvent, at: number): string {
  return `${colorize(terminal, 'dim', formatLocalTime(at))}  ${toSingleLine(describe(terminal, event))}`;
}
