import { channel } from 'node:diagnostics_channel';

const written = channel('skill-health:file-written');

/** Call it after changing a file that the user did not name, so that the command can say so. */
export function announceWrittenFile(file: string): void {
  written.publish(file);
}

export function onFileWritten(listener: (file: string) => void): void {
  written.subscribe((file) => listener(String(file)));
}
