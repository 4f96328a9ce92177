const front = (yaml: string) => `---\n${yaml}\n---\nFirst line\n`;

/** Name, text and the description that Claude Code lists. The real client is tested against the same rows. */
export const ODD_FILES: [string, string, string][] = [
  ['no-frontmatter', '# Tidy lists\nMore', 'Tidy lists'],
  ['no-description', front('license: MIT'), 'First line'],
  ['colon', front('description: Use when: asked #1'), 'Use when: asked #1'],
  ['two-hints', front('description: Demo\nargument-hint: [a] [b]'), 'Demo'],
  ['bom-crlf', `\ufeff${front('description: Use: this').replaceAll('\n', '\r\n')}`, 'Use: this'],
  ['tabs', front('description: Demo\ntools:\n\t- Read'), 'Demo'],
  ['past-saving', front('description: a: b\n  more'), 'First line'],
  ['blank-first', `\n${front('description: Demo')}`, '---'],
  ['never-closed', '---\ndescription: Demo\n', '---'],
  ['empty', '', 'Skill'],
  ['hash', front('description: Fixes issue #12'), 'Fixes issue'],
  ['duplicate', front('description: One\ndescription: Two\nwhen_to_use: Mondays'), 'Two - Mondays'],
  ['folded', front('description: >\n  Two\n  lines'), 'Two lines'],
  ['list', front('description: [a, b]'), 'First line'],
  ['dashes', front('description: Before --- after'), 'Before'],
  ['long-line', 'x'.repeat(120), `${'x'.repeat(97)}...`],
];
