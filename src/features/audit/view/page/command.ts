import { shortenHomePaths, toSingleLine } from '../../../../core/text/terminal.ts';
import type { Audit } from '../../types.ts';
import { type Html, html } from './html.ts';

const MAX_NAME = 120;
const MAX_PROSE = 1500;

/** A command with its Copy button. `about` tells apart the buttons of findings that have the same command. */
export function commandLine(audit: Audit, command: string, about: string = ''): Html {
  const text = shortenHomePaths(audit, command);
  const name = `Copy ${toSingleLine(text.replace('skill-health ', ''), MAX_NAME)}${about && `, ${about}`}`;
  return html`<p class="command"><code>${text}</code><button class="copy" aria-label="${name}" hidden>Copy</button></p>`;
}

/** Prose in which `backticks` mark code. */
export function proseWithCode(audit: Audit, text: string): Html {
  const parts = toSingleLine(shortenHomePaths(audit, text), MAX_PROSE).split(/`([^`]+)`/);
  return html`${parts.map((part, index) => (index % 2 === 1 ? html`<samp>${part}</samp>` : part))}`;
}
