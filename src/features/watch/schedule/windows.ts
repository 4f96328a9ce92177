import path from 'node:path';
import type { Paths } from '../../../core/system/paths.ts';
import { writeFile } from '../../../core/system/write-file.ts';
import { escapeXml, requireSuccess, runSchedulerCommand, type Scheduler } from './scheduler.ts';
import { type ScheduleEntry, twoDigits } from './types.ts';

const HINT = 'Check that you may create tasks in Task Scheduler, or keep `skill-health watch` running instead.';

function has(paths: Paths, { name }: ScheduleEntry): boolean {
  return runSchedulerCommand(paths, 'schtasks', ['/query', '/tn', name]).code === 0;
}

/** A repetition with no duration goes on for ever. */
const trigger = (minute: number): string => `    <TimeTrigger>
      <StartBoundary>2025-01-01T00:${twoDigits(minute)}:00</StartBoundary>
      <Repetition><Interval>PT1H</Interval></Repetition>
    </TimeTrigger>`;

export const windows: Scheduler = {
  describe(_paths, { minutes, launcher }) {
    // conhost keeps a console window from opening every hour. Starting in the folder spares us cmd's quoting.
    const text = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Runs the skill-health audit if it is due</Description></RegistrationInfo>
  <Triggers>
${minutes.map(trigger).join('\n')}
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>%SystemRoot%\\System32\\conhost.exe</Command>
      <Arguments>--headless cmd.exe /d /c .\\${path.basename(launcher)}</Arguments>
      <WorkingDirectory>${escapeXml(path.dirname(launcher))}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`;
    return [{ file: path.join(path.dirname(launcher), 'task.xml'), text }];
  },
  add(paths, { name, files }, written) {
    // schtasks reads UTF-16.
    for (const { file, text } of written) if (file) writeFile(file, Buffer.from(`\ufeff${text}`, 'utf16le'));
    requireSuccess(runSchedulerCommand(paths, 'schtasks', ['/create', '/f', '/tn', name, '/xml', ...files]), HINT);
  },
  remove(paths, entry) {
    if (has(paths, entry))
      requireSuccess(runSchedulerCommand(paths, 'schtasks', ['/delete', '/f', '/tn', entry.name]), HINT);
  },
  has,
};
