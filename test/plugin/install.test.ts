import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { recorded } from '../features/watch/support.ts';
import { newHome } from '../support/home.ts';
import { CLAUDE, connectClaude, hasClaude, type ModelRequest } from '../support/real-claude.ts';
import { hasNode22, serveRepository, useNode22 } from './support.ts';

const canRun = (hasClaude && hasNode22) || process.env.SKILL_HEALTH_TEST_REQUIRE_CLAUDE;

const blocks = ({ body }: ModelRequest): any[] => body.messages.flatMap((message: any) => message.content);
const results = (request: ModelRequest) => blocks(request).filter(({ type }) => type === 'tool_result');

/** The commands in the code blocks of the skill that the client has loaded. */
function listCommands(request: ModelRequest): string[] {
  const text = blocks(request).map((block) => block.text ?? block);
  return [...text.join('\n').matchAll(/^ *(node ".*plugin\.mjs" .*)$/gm)].map(([, command]) => command!);
}

// One test, because each install takes the client half a minute.
test.skipIf(!canRun)(
  'the plugin, from git on Node 22: it reports, asks before spending, is updated and is removed (needs Node 22)',
  { timeout: 900_000 },
  async () => {
    const home = newHome();
    const model = await connectClaude(home);
    useNode22(home);
    const repository = await serveRepository(home);
    const succeed = async (program: string, ...args: string[]) => {
      const { code, stdout, stderr } = await home.spawn(program, args);
      expect(code, `${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
      return stdout;
    };
    const plugin = (...args: string[]) => succeed(CLAUDE, 'plugin', ...args);
    const installedAt = async (): Promise<string> => JSON.parse(await plugin('list', '--json'))[0].installPath;
    /** Types a skill. The model runs the commands that it finds there, and only the skill's own rules permit them. */
    const type = async (prompt: string, edit = (commands: string[]) => commands) => {
      model.reply = (request) => {
        const command = edit(listCommands(request))[request.toolResults];
        return command ? { tool: 'Bash', input: { command, timeout: 600_000 } } : 'Done.';
      };
      await model.ask(prompt, '--permission-mode', 'default');
      return results(model.requests.findLast((request) => request.toolResults > 0)!);
    };
    const toJson = ({ content }: any) => JSON.parse(content.slice(content.indexOf('{'), content.lastIndexOf('}') + 1));

    const skill = home.skill('jobs', { body: '```sh\nkubectl get jobs --wide\n```' });
    for (const _ of [1, 2])
      home.session().typed(skill).failedBash('kubectl get jobs --wide', 'error: unknown flag: --wide').save();

    await plugin('marketplace', 'add', repository.url);
    await plugin('install', 'skill-health@skill-health');
    const first = await installedAt();

    const [problems, usage] = await type('/skill-health:report');
    expect(problems.is_error, problems.content).toBeFalsy();
    expect(toJson(problems).skills[0].problems).toMatchObject([{ kind: 'command-failed', file: skill.file, line: 7 }]);
    expect(toJson(usage).active).toContainEqual(expect.objectContaining({ skill: 'jobs', count: 2 }));
    expect(home.read(home.paths.telemetry), "the plugin's hook").toContain('"skill":"skill-health:report"');

    const named = (commands: string[]) => commands.map((command) => command.replace('SKILL', 'jobs'));
    const [assessed] = await type('/skill-health:diagnose jobs', named);
    expect(toJson(assessed).trouble).toEqual({ runs: 2, of: 2 });

    const withPaid = (commands: string[]) => named([...commands, commands[1]?.replace('--dry-run', '--yes') ?? '']);
    const [free, price, paid] = await type('/skill-health:fix jobs', withPaid);
    expect(toJson(free).skill).toBe('jobs');
    expect(toJson(price).dryRun).toBe(true);
    expect(paid, 'spending needs permission').toMatchObject({
      is_error: true,
      content: expect.stringMatching(/approval|permission/),
    });

    const launcher = path.join(home.claude, 'plugins/data/skill-health-skill-health/skill-health.mjs');
    const run = (...args: string[]) => succeed(path.join(home.bin, 'node'), launcher, ...args);
    const countUses = async () => JSON.parse(await run('history', 'skill-health:report', '--json')).length;
    recorded(home, 'crontab');
    await run('install', '--no-schedule');
    await run('schedule', 'install', '--scheduler', 'cron');
    await type('/skill-health:report', (commands) => commands.slice(1));
    expect(await countUses(), 'with the hooks of `install` too').toBe(2);

    repository.commit();
    await plugin('marketplace', 'update', 'skill-health');
    await plugin('update', 'skill-health@skill-health');
    expect(await installedAt(), 'a commit is an update').not.toBe(first);
    fs.rmSync(first, { recursive: true });
    fs.rmSync(home.paths.transcripts, { recursive: true });
    await succeed('/bin/sh', path.join(home.paths.state, 'schedule/run.sh'));
    expect(JSON.parse(await run('schedule', 'status', '--json')).lastRun.code, 'the schedule').toBe(0);

    await plugin('uninstall', 'skill-health@skill-health');
    expect(await home.json('history', 'jobs'), 'the history').toMatchObject([{ trouble: true }, { trouble: true }]);
  },
);
