import fs from 'node:fs';
import path from 'node:path';
import { findInlineCommands } from '../../agents/claude/headless/trial-plugin.ts';
import { findNeededScript } from '../../agents/claude/skills/inline-script.ts';
import { tryOr } from '../../core/base/user-error.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import { diagnostic, type LintDiagnostic, type LintRule } from './diagnostics.ts';
import { getPathKind, namesIn, readSideFile } from './files.ts';
import { splitNumberedLines } from './lines.ts';
import { type MarkdownLink, parseMarkdown } from './markdown.ts';
import type { ParsedSkillFile } from './parsed-skill.ts';

const VARIABLE_PATH = /\$\{(CLAUDE_PLUGIN_ROOT|CLAUDE_SKILL_DIR)\}"?\/([^\s"'`)\]|;&,\\]*)/g;

/** A URL, an absolute path, a template, or a word such as the `url` of `[text](url)`, names no file of the skill. */
function isRelativeFile({ target }: MarkdownLink): boolean {
  return (
    !/^([a-z][\w+.-]*:|[/~\\]|www\.|path\/to\/)|[{}<>$*…@`]|\.{3}/i.test(target) &&
    /^(\.\.?|references?|scripts|assets)\/|\/$|\.[a-z]\w*$/i.test(target)
  );
}

function listPathSpellings(target: string): string[] {
  const plain = target.replace(/\\([_ ()])/g, '$1').replace(/:\d+(-\d+)?$/, '');
  const unicodeForms = (each: string): string[] => [each.normalize('NFC'), each.normalize('NFD')];
  return tryOr([plain], () => [plain, decodeURIComponent(plain)].flatMap(unicodeForms));
}

function findLinkedFile(bases: readonly string[], target: string): string | undefined {
  return bases.flatMap((base) => listPathSpellings(target).map((each) => path.resolve(base, each))).find(fs.existsSync);
}

function suggestLinkFix(base: string, target: string): string {
  const { dir, base: name } = path.parse(path.resolve(base, target));
  const other = namesIn(dir).find((each) => each.toLowerCase() === name.toLowerCase() && each !== name);
  return other ? `Check the letter case: the file is ${other}.` : 'Add the file, or correct the path.';
}

/** The start of a path, up to any pattern, placeholder or punctuation of the surrounding sentence. */
function extractLiteralPath(inSentence: string): string {
  const written = inSentence.replace(/(<\/|[—–“”‘’«»。，、；：！？（）「」]|(?<!\{.*)\}).*/, '');
  const open = written.replace(/\*\*[.:]?$/, '').search(/[*<{[$]|\.{3}|…/);
  return open === -1 ? written.replace(/[#?].*|[.:!*>]+$/, '') : written.slice(0, written.lastIndexOf('/', open) + 1);
}

function* checkVariablePaths(file: ParsedSkillFile): Iterable<LintDiagnostic> {
  const { lines, pluginRoot, folder, frontmatter } = file;
  const inline = findInlineCommands(frontmatter.body);
  for (const { number, text } of lines) {
    for (const { 1: variable, 2: written = '', index } of text.matchAll(VARIABLE_PATH)) {
      const [rule, base]: [LintRule, string | null] =
        variable === 'CLAUDE_SKILL_DIR' ? ['links-resolve', folder] : ['refs-resolve', pluginRoot];
      if (base === null) {
        const message = 'CLAUDE_PLUGIN_ROOT is set only for a plugin, and this skill is in none.';
        if (folder) yield diagnostic('warning', rule, number, message, 'Use CLAUDE_SKILL_DIR, or a relative path.');
        continue;
      }
      const target = extractLiteralPath(written);
      // In quotes, a path may go on past a space.
      const quoted = /^[^"'`]*/.exec(text.slice(text.indexOf('/', index) + 1))?.[0] ?? '';
      if (findLinkedFile([base], target) ?? findLinkedFile([base], quoted || target)) continue;
      // Some languages put no space between a path and the next word.
      if (getPathKind(path.join(base, target.replace(/\P{ASCII}.*/u, ''))) === 'file') continue;
      const name = `\${${variable}}/${target}`;
      const isFatal = inline.some((command) => findNeededScript(command) === name);
      const message = `${name} does not exist${isFatal ? ', so its inline command fails and the skill does not load' : ''}.`;
      yield diagnostic(isFatal ? 'error' : 'warning', rule, number, message, suggestLinkFix(base, target));
    }
  }
}

function checkMarkdownLinks({ prose, links: allLinks, folder }: ParsedSkillFile): LintDiagnostic[] {
  if (folder === null) return [];
  // The model works in the project, so a project's skill may well link from there.
  const project = /^(.+)[/\\]\.claude[/\\]skills[/\\]/.exec(folder)?.[1];
  const bases = [folder, tryRealPath(folder) ?? folder, ...(project ? [project] : [])];
  const links = allLinks.filter(isRelativeFile).map((link) => ({ ...link, file: findLinkedFile(bases, link.target) }));
  const direct = new Set(links.map(({ file }) => file));
  const mentioned = (file: string): boolean => prose.some(({ text }) => text.includes(path.basename(file)));
  const seen = new Set<string>();
  return links.flatMap(({ line, target, file }) => {
    if (seen.has(target)) return [];
    seen.add(target);
    if (file === undefined) {
      const message = `The link to ${target} leads nowhere.`;
      return diagnostic('warning', 'links-resolve', line, message, suggestLinkFix(folder, target));
    }
    if (!file.endsWith('.md') || !file.startsWith(folder + path.sep) || path.basename(file) === 'SKILL.md') return [];
    const text = readSideFile(file) ?? '';
    // Most reference files link to no other, and need no parsing.
    if (!text.includes('.md')) return [];
    const deeper = parseMarkdown(splitNumberedLines(text))
      .links.filter(isRelativeFile)
      .find((link) => {
        const next = findLinkedFile([path.dirname(file)], link.target);
        return next?.endsWith('.md') && path.basename(next) !== 'SKILL.md' && !direct.has(next) && !mentioned(next);
      });
    if (!deeper) return [];
    const message = `${target} links on to ${deeper.target}, which the model may never reach.`;
    return diagnostic('note', 'refs-depth', line, message, 'Link to that file from SKILL.md too.');
  });
}

/** An inline command runs in the session's folder, which is known only for a project's skill. */
function checkInlineScripts({ body, frontmatter, folder, path: file }: ParsedSkillFile): LintDiagnostic[] {
  const project = /^(.+)[/\\]\.claude[/\\](skills|commands)[/\\]/.exec(file)?.[1];
  return findInlineCommands(frontmatter.body).flatMap((command) => {
    const script = findNeededScript(command) ?? '';
    if (!/^(\.|scripts)\/[\w./-]+$/.test(script) || (project && findLinkedFile([project], script))) return [];
    const line = body.find(({ text }) => text.includes(script))?.number ?? 1;
    const message = `An inline command needs ${script} in the session's folder, and the skill does not load where that is missing.`;
    const inFolder = `\${CLAUDE_SKILL_DIR}/${path.posix.normalize(script)}`;
    const fix =
      folder && findLinkedFile([folder], script)
        ? `Write ${inFolder}.`
        : `Add it there, or to the skill's folder as ${inFolder}.`;
    return diagnostic('warning', 'inline-script', line, message, fix);
  });
}

export const LINK_CHECKS = [checkInlineScripts, checkVariablePaths, checkMarkdownLinks];
