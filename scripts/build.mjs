// Bundles the commands into dist/. Each command is a chunk of its own, so that one start loads only what it needs.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { bundling } from './bundling.mjs';
import { inlineChunks } from './inline-chunks.mjs';
import { toLeanCommonJs } from './lean-commonjs.mjs';
import { notices } from './notices.mjs';
import { precompile } from './precompile.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
fs.rmSync('dist', { recursive: true, force: true });

const commands = ['skill-health', 'skill-usage', 'assess'];
// A thread starts from a file, so every src/<folder>/<name>.worker.ts becomes dist/<name>.worker.js.
const workers = fs
  .readdirSync('src', { recursive: true })
  .flatMap((file) => (file.endsWith('.worker.ts') ? `src/${file}` : []));

/** What `skill-usage` goes on to load when a transcript has grown, which between two runs it usually has. */
const LOADED_TO_INGEST = [
  'src/agents/claude/transcript/format.ts',
  'src/core/redact/vendor-tokens.ts',
  'src/engine/catalog/versions/record-versions.ts',
  'src/engine/ingest/ingest-transcripts.ts',
  'src/engine/ingest/read-transcript.ts',
  'src/engine/ingest/skill-name-resolver.ts',
  'src/engine/ingest/telemetry/ingest-telemetry.ts',
];

/** commander loads child_process, and with it the network stack, for a kind of subcommand that we do not have. */
const leanCommander = {
  name: 'lean-commander',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      /[/\\]commander[/\\]/.test(importer) ? { path: 'child_process', namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

/**
 * src/core/text/width.ts requires these at first use. Each gets a file of its own, because Node spends tens of
 * milliseconds on just parsing their Unicode patterns. dist/package.json says where the files are.
 */
const lazyLibraries = ['string-width', 'wrap-ansi'];
const requireLazily = {
  name: 'require-lazily',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${lazyLibraries.join('|')})$`) }, ({ path, kind }) =>
      kind === 'require-call' ? { path: `#${path}`, external: true } : undefined,
    );
  },
};

/** write-file-atomic takes over the process's signals during each write, which a library may not do. */
const signalsIfOwned = {
  name: 'signals-if-owned',
  setup(bundler) {
    bundler.onResolve({ filter: /^signal-exit$/, namespace: 'file' }, ({ path, resolveDir }) => ({
      path,
      namespace: 'owned',
      pluginData: resolveDir,
    }));
    bundler.onLoad({ filter: /./, namespace: 'owned' }, ({ pluginData }) => ({
      resolveDir: pluginData,
      contents: `import { ownsProcess } from ${JSON.stringify(fs.realpathSync('src/core/system/process-owner.ts'))};
        export const onExit = (cleanUp) => (ownsProcess() ? require('signal-exit').onExit(cleanUp) : () => {});`,
    }));
  },
};

/** Stored run summaries are worked out again whenever the code that makes or stores them changes. */
const summaryVersion = {
  name: 'summary-version',
  setup(bundler) {
    bundler.onLoad({ filter: /[/\\]domain[/\\]summary-version\.ts$/ }, async () => {
      const entryPoints = ['src/features/diagnose/summarize-run.ts', 'src/engine/store/run-summaries.ts'];
      const { outputFiles } = await build({
        ...bundling,
        entryPoints,
        outdir: 'dist',
        packages: 'external',
        minify: true,
        write: false,
      });
      const code = outputFiles.map(({ text }) => text).join('');
      return { contents: `export const SUMMARY_VERSION = '${hash('sha256', code).slice(0, 16)}';` };
    });
  },
};

const bundle = (entryPoints, splitting = true) =>
  build({
    ...bundling,
    banner: {},
    define: {},
    plugins: [leanCommander, requireLazily, signalsIfOwned, summaryVersion],
    write: false,
    entryPoints,
    entryNames: '[name]',
    chunkNames: 'chunks/[name]-[hash]',
    outdir: 'dist',
    splitting,
    metafile: true,
    minifyWhitespace: true,
    minifySyntax: true,
  });
const [all, usage, threads] = await Promise.all([
  bundle([
    'src/cli/bin/skill-health.ts',
    'src/cli/bin/assess.ts',
    'src/index.ts',
    ...lazyLibraries.map((name) => ({ in: name, out: name })),
  ]),
  // Sharing its code with the other commands would cut it into 35 files, and loading each takes time.
  bundle(['src/cli/bin/skill-usage.ts']),
  // A thread needs nearly all of its code at once.
  bundle(workers, false),
]);
// Only ES modules can be split into chunks, but Node starts CommonJS some 20 ms sooner: as long as it takes by itself.
fs.mkdirSync('dist/chunks', { recursive: true });
const imports = Object.fromEntries(lazyLibraries.map((name) => [`#${name}`, `./${name}.js`]));
fs.writeFileSync('dist/package.json', `${JSON.stringify({ type: 'commonjs', imports })}\n`);
for (const { path, text } of [...all.outputFiles, ...usage.outputFiles, ...threads.outputFiles])
  fs.writeFileSync(path, await toLeanCommonJs(text));
inlineChunks(usage.metafile, 'dist/skill-usage.js', 'dist/skill-usage-ingest.js', LOADED_TO_INGEST);
for (const name of ['skill-usage', 'skill-usage-ingest']) precompile(`dist/${name}.js`);
// These two hold nothing but types, which the compiler checks against the code. So they are declarations as they are.
for (const file of ['library/api', 'core/domain/results']) fs.cpSync(`src/${file}.ts`, `dist/types/${file}.d.ts`);
const api = "'./types/library/api.js'";
fs.writeFileSync('dist/index.d.ts', `export type * from ${api};\nexport declare const open: import(${api}).Open;\n`);
for (const name of commands) fs.chmodSync(`dist/${name}.js`, 0o755);
fs.writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices(all.metafile));
