import fs from 'node:fs';
import path from 'node:path';

/** The chunks that a file imports at its start. */
function listStaticChunks(outputs, file, found = new Set()) {
  for (const { path: chunk, kind, external } of outputs[file].imports) {
    if (kind === 'import-statement' && !external && !found.has(chunk))
      listStaticChunks(outputs, chunk, found.add(chunk));
  }
  return found;
}

function findChunk(outputs, source) {
  const chunk = Object.keys(outputs).find((file) => outputs[file].entryPoint === source);
  if (!chunk) throw new Error(`${source} is no longer imported on demand. Update the list in scripts/build.mjs.`);
  return chunk;
}

/** An object that has a function for each chunk, by the chunk's file name. */
function wrapChunks(files) {
  const wrap = (file) => `"${path.basename(file)}":function(module,require,__filename){${fs.readFileSync(file)}\n}`;
  return `{${files.map(wrap).join(',\n')}}`;
}

/** Runs an inlined chunk as Node would, and registers it, so that chunks which Node loads later share its state. */
const LOADER = `const __folder=require("node:path").join(__dirname,"chunks","/");
function __require(id){
if(id[0]!==".")return require(id);
const name=id.slice(id.lastIndexOf("/")+1),filename=__folder+name,loaded=require.cache[filename];
if(loaded)return loaded.exports;
const run=__first[name]??(__laterNames.includes(name)?require(__laterFile)[name]:undefined);
if(!run)return require(filename);
const module=require.cache[filename]={id:filename,filename,exports:{},loaded:true};
run(module,__require,filename);
return module.exports}`;

/**
 * Copies into a command's file the chunks that every start loads, since finding and reading 30 files takes 10 ms.
 * Those that `laterSources` add go into a second file, which is loaded when the first of them is needed.
 */
export function inlineChunks({ outputs }, entry, laterFile, laterSources) {
  const first = listStaticChunks(outputs, entry);
  const withLater = new Set(first);
  for (const chunk of laterSources.map((source) => findChunk(outputs, source)))
    listStaticChunks(outputs, chunk, withLater.add(chunk));
  const later = [...withLater].filter((chunk) => !first.has(chunk));
  fs.writeFileSync(laterFile, `module.exports=${wrapChunks(later)};`);

  const [, shebang = '', code] = /^(#!.*\n)?([\s\S]*)$/.exec(fs.readFileSync(entry, 'utf8'));
  const parts = [
    `const __first=${wrapChunks([...first])};`,
    `const __laterFile="./${path.basename(laterFile)}",__laterNames=${JSON.stringify(later.map((file) => path.basename(file)))};`,
    LOADER,
    `(function(require){${code}\n})(__require);`,
  ];
  fs.writeFileSync(entry, shebang + parts.join('\n'));
}
