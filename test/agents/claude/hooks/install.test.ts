import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  installHooks,
  listInstalledHooks,
  planHookInstall,
  RECORDER_HOOKS,
  uninstallHooks,
} from '../../../../src/agents/claude/hooks/install.ts';
import { removeJsonValue, setJsonValue } from '../../../../src/agents/claude/settings/json-edit.ts';
import { applySettingsChange, planSettingsChange } from '../../../../src/agents/claude/settings/settings-change.ts';
import { decodeText } from '../../../../src/core/system/read-text.ts';
import { type Home, newHome } from '../../../support/home.ts';

const THEIRS = { matcher: 'Skill', hooks: [{ type: 'command', command: 'notify-send skill' }] };

const install = (home: Home) => installHooks(home.paths, RECORDER_HOOKS);
const bytes = (home: Home) => fs.readFileSync(home.paths.settings);
const values = (home: Home) => JSON.parse(decodeText(bytes(home)).text);
const ourEvents = (home: Home) => listInstalledHooks(values(home)).map((hook) => hook.event);

function homeWith(settings: unknown) {
  const home = newHome();
  home.write(home.paths.settings, settings);
  return home;
}

const ENCODINGS: Record<string, (text: string) => Buffer> = {
  utf8: (text) => Buffer.from(text),
  bom: (text) => Buffer.from(`\ufeff${text}`),
  utf16le: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

describe('install and uninstall', () => {
  test('uninstall gives back the same bytes, whatever the settings and however they were saved', () => {
    const home = newHome();
    const group = fc.record(
      {
        matcher: fc.constantFrom('Skill', 'Edit|Write', ''),
        hooks: fc.subarray([...THEIRS.hooks, { type: 'prompt' }]),
      },
      { requiredKeys: [] },
    );
    const groups = fc.array(group, { maxLength: 2 });
    const hooks = fc.record({ PostToolUse: groups, Stop: groups, UserPromptExpansion: groups }, { requiredKeys: [] });
    const others = fc.dictionary(fc.string({ unit: 'grapheme' }), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 });
    const settings = fc.tuple(others, fc.record({ hooks }, { requiredKeys: [] }), others);
    const layout = fc.record({
      indent: fc.constantFrom('', '  ', '    ', '\t'),
      gap: fc.constantFrom('', ' ', '\n  '),
      newline: fc.constantFrom('\n', '\r\n'),
      end: fc.constantFrom('', '\n', ' \n\n'),
      encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
    });
    const property = fc.property(settings, layout, (parts, { indent, gap, newline, end, encoding }) => {
      const json = JSON.stringify(Object.assign({}, ...parts), null, indent);
      const text = json.replace(/"(?:[^"\\]|\\.)*"|([{[])([}\]])/g, (all, open, close) =>
        open ? open + gap + close : all,
      );
      const original = ENCODINGS[encoding]!((text + end).replaceAll('\n', newline));
      home.write(home.paths.settings, original);

      install(home);
      expect(ourEvents(home).sort()).toEqual(['PostToolUse', 'UserPromptExpansion']);
      const { hooks: before = {}, ...rest } = JSON.parse(text);
      const { hooks: after, ...restAfter } = values(home);
      expect(restAfter).toEqual(rest);
      for (const [event, list] of Object.entries<any>(before)) expect(after[event].slice(0, list.length)).toEqual(list);
      expect(install(home).change.changed).toBe(false);

      uninstallHooks(home.paths);
      expect(bytes(home).toString('latin1')).toBe(original.toString('latin1'));
    });
    fc.assert(property, { seed: 20, numRuns: 300 });
  });

  test.each([
    ['an empty file', ''],
    ['a blank file', ' \r\n'],
    ['a key given twice', '{"hooks": {"Stop": []}, "hooks": {}}'],
    ['numbers that JSON.parse would round', '{"a": 1.50, "b": 12345678901234567890}'],
  ])('%s comes back as it was', (_, original) => {
    const home = homeWith(original);
    install(home);
    expect(ourEvents(home)).toHaveLength(2);
    uninstallHooks(home.paths);
    expect(bytes(home)).toEqual(Buffer.from(original));
  });

  test.each([
    ['Latin-1', Buffer.from('{"env": {"CITY": "Orléans"}}', 'latin1')],
    ['UTF-16 with no byte order mark', Buffer.from('{"a": 1}', 'utf16le')],
  ])('%s is refused and left as it was', (_, original) => {
    const home = homeWith(original);
    expect(() => install(home)).toThrow('settings.json:1: this line is not valid UTF-8 text');
    expect(bytes(home)).toEqual(original);
  });

  test('a file that install made is removed again, unless something else was put in it', () => {
    const home = newHome();
    install(home);
    uninstallHooks(home.paths);
    expect(fs.existsSync(home.paths.settings)).toBe(false);

    install(home);
    home.write(home.paths.settings, { ...values(home), model: 'opus' });
    uninstallHooks(home.paths);
    expect(values(home)).toEqual({ model: 'opus' });
  });

  test("new lines take the file's indentation and line ends", () => {
    const home = homeWith('{\r\n\t"model": "opus"\r\n}\r\n');
    install(home);
    const text = home.read(home.paths.settings);
    expect(text).toContain('"opus",\r\n\t"hooks": {\r\n\t\t"PostToolUse": [\r\n');
    expect(text).not.toMatch(/[^\r]\n/);
  });

  test("another tool's hooks stay, even one added later to a group of ours", () => {
    const home = homeWith({ hooks: { PostToolUse: [THEIRS] } });
    install(home);
    const edited = values(home);
    edited.hooks.UserPromptExpansion[0].hooks.push(...THEIRS.hooks);
    home.write(home.paths.settings, edited);
    uninstallHooks(home.paths);
    expect(values(home)).toEqual({ hooks: { PostToolUse: [THEIRS], UserPromptExpansion: [{ hooks: THEIRS.hooks }] } });
  });

  test('installing again repairs a hook that is out of date or doubled', () => {
    const home = newHome();
    install(home);
    const fresh = values(home);
    const spoiled = JSON.parse(JSON.stringify(fresh).replaceAll(process.execPath, '/old/node'));
    spoiled.hooks.PostToolUse.push(spoiled.hooks.PostToolUse[0]);
    spoiled.hooks.UserPromptExpansion[0].matcher = 'one-skill';
    home.write(home.paths.settings, spoiled);
    install(home);
    expect(values(home)).toEqual(fresh);
  });

  test('uninstall works after the state folder is lost', () => {
    const home = homeWith({ model: 'opus' });
    install(home);
    fs.rmSync(home.paths.state, { recursive: true });
    uninstallHooks(home.paths);
    expect(values(home)).toEqual({ model: 'opus' });
  });

  test('the timeout is in seconds, and the command needs neither npx nor the package', () => {
    const home = newHome();
    install(home);
    const [hook] = values(home).hooks.PostToolUse[0].hooks;
    expect(hook.timeout).toBe(5);
    expect(hook.command).toContain(`'${home.paths.state}/hooks/`);
    expect(hook.command).not.toMatch(/npx|node_modules/);
  });
});

describe('the settings file', () => {
  test('is backed up, for the user alone, before each change and only then', () => {
    const original = ENCODINGS.bom!('{"env": {"TOKEN": "x"}}');
    const home = homeWith(original);
    const { backup } = install(home);
    expect(fs.readFileSync(backup!)).toEqual(original);
    expect(fs.statSync(backup!).mode & 0o777).toBe(0o600);
    expect(install(home).backup).toBeNull();
  });

  test('keeps its link and its mode', () => {
    const home = newHome();
    const target = home.write('dotfiles/settings.json', { model: 'opus' });
    fs.chmodSync(target, 0o640);
    fs.symlinkSync('../dotfiles/settings.json', home.paths.settings);
    install(home);
    expect(fs.lstatSync(home.paths.settings).isSymbolicLink()).toBe(true);
    expect(fs.statSync(target).mode & 0o777).toBe(0o640);
    expect(home.read(target)).toContain('PostToolUse');
  });

  test('is made at the end of a link that leads nowhere yet', () => {
    const home = newHome();
    fs.symlinkSync(path.join(home.dir, 'later.json'), home.paths.settings);
    install(home);
    expect(home.read('later.json')).toContain('PostToolUse');
  });

  test.each([
    ['{\n  "deny": ["Bash(rm:*)"],\n}', /settings\.json:2:25 is not valid JSON: a comma before a closing bracket/],
    ['{\n  // mine\n  "a": 1\n}', /settings\.json:2:3 .* a comment/],
    ['{“a”: 1}', /settings\.json:1:2 .* quotes/],
    ['{"a": 1', /settings\.json:1:8 .* close brace expected/],
    ['[]', /does not hold a JSON object/],
    ['{"hooks": null}', /:1:11: "hooks" must be an object/],
    ['{"hooks": {"PostToolUse": {}}}', /"hooks.PostToolUse" must be an array/],
    [`{"a": ${'['.repeat(50_000)}`, /nested more than 200/],
  ])('is refused and left alone when it cannot be used (%#)', (text, message) => {
    const home = homeWith(text);
    expect(() => install(home)).toThrow(message);
    expect(home.read(home.paths.settings)).toBe(text);
    expect(fs.existsSync(home.paths.state)).toBe(false);
  });

  test('is refused when it is read-only', () => {
    const home = homeWith('{}');
    fs.chmodSync(home.paths.settings, 0o444);
    expect(() => install(home)).toThrow(/read-only/);
    expect(home.read(home.paths.settings)).toBe('{}');
  });

  test('is not overwritten when another program changes it meanwhile', () => {
    const home = homeWith('{}');
    const change = planHookInstall(home.paths, RECORDER_HOOKS);
    home.write(home.paths.settings, { model: 'opus' });
    expect(() => applySettingsChange(home.paths, change)).toThrow(/Another program changed/);
    expect(values(home)).toEqual({ model: 'opus' });
  });

  test.each(['{ }', '{"skillOverrides": { }}'])(
    'comes back as %s when two edits are undone out of order',
    (original) => {
      const home = homeWith(original);
      const edit = (change: (text: string) => string) =>
        applySettingsChange(
          home.paths,
          planSettingsChange(home.paths, ({ text }) => change(text)),
        );
      install(home);
      edit((text) => setJsonValue(text, ['skillOverrides', 'plan'], 'off'));
      uninstallHooks(home.paths);
      expect(values(home)).toEqual({ skillOverrides: { plan: 'off' } });
      edit((text) => removeJsonValue(text, ['skillOverrides', 'plan']));
      expect(home.read(home.paths.settings)).toBe(original);
    },
  );
});
