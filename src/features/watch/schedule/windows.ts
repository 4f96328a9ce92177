import path from 'node:path';
import type { Paths } from '../../../core/system/paths.ts';
import { writeFile } from '../../../core/system/write-file.ts';
import { escapeXml, requireSuccess, runSchedulerCommand, type Scheduler, type SchedulerOutput } from './scheduler.ts';
import { type ScheduleEntry, twoDigits } from './types.ts';

const HINT = 'Run this as an administrator, or keep `skill-health watch` running instead.';

const WINDOW_WARNING =
  'Windows did not allow a background task, so a console window opens briefly at each run. To avoid that, run ' +
  '`skill-health schedule install` once as an administrator, or use `skill-health watch` instead.';

/** With this logon type a task has no window and no stored password. Windows may reserve it for administrators. */
const BACKGROUND = '<LogonType>S4U</LogonType>';
const ON_DESKTOP = '<LogonType>InteractiveToken</LogonType>';

/** The task as XML, which unlike the other listings is not translated. Null when there is none. */
function readTask(paths: Paths, { name }: ScheduleEntry): string | null {
  const { code, stdout } = runSchedulerCommand(paths, 'schtasks', ['/query', '/tn', name, '/xml']);
  return code === 0 ? stdout.toString('latin1').replaceAll('\0', '') : null;
}

function describeUser({ env }: Paths): string {
  const user = [env.USERDOMAIN, env.USERNAME].filter(Boolean).join('\\');
  return user && `<UserId>${escapeXml(user)}</UserId>`;
}

/** A repetition with no duration goes on for ever. */
const trigger = (minute: number): string => `    <TimeTrigger>
      <StartBoundary>2025-01-01T00:${twoDigits(minute)}:00</StartBoundary>
      <Repetition><Interval>PT1H</Interval></Repetition>
    </TimeTrigger>`;

export const windows: Scheduler = {
  describe(paths, { minutes, launcher }) {
    // Starting in the folder spares us cmd's quoting.
    const text = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Runs the skill-health audit if it is due</Description></RegistrationInfo>
  <Triggers>
${minutes.map(trigger).join('\n')}
  </Triggers>
  <Principals>
    <Principal id="User">${describeUser(paths)}${BACKGROUND}</Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>%SystemRoot%\\System32\\cmd.exe</Command>
      <Arguments>/d /c .\\${path.basename(launcher)}</Arguments>
      <WorkingDirectory>${escapeXml(path.dirname(launcher))}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`;
    return [{ file: path.join(path.dirname(launcher), 'task.xml'), text }];
  },
  add(paths, { name, files }, written) {
    const create = (logon: string): SchedulerOutput => {
      // schtasks reads UTF-16.
      for (const { file, text } of written)
        if (file) writeFile(file, Buffer.from(`\ufeff${text.replace(BACKGROUND, logon)}`, 'utf16le'));
      return runSchedulerCommand(paths, 'schtasks', ['/create', '/f', '/tn', name, '/xml', ...files]);
    };
    if (create(BACKGROUND).code === 0) return undefined;
    requireSuccess(create(ON_DESKTOP), HINT);
    return WINDOW_WARNING;
  },
  remove(paths, entry) {
    if (readTask(paths, entry) !== null)
      requireSuccess(runSchedulerCommand(paths, 'schtasks', ['/delete', '/f', '/tn', entry.name]), HINT);
  },
  has(paths, entry) {
    const task = readTask(paths, entry);
    return task !== null && !/<Settings>[\s\S]*<Enabled>false<[\s\S]*<\/Settings>/.test(task);
  },
};
