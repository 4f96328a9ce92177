import fs from 'node:fs';
import path from 'node:path';

/** The chunks that a file imports at its start, each after those that it needs. */
function listStaticChunks(outputs, file, found = new Set()) {
  for (const { path: chunk, kind, external } of outputs[file].imports) {
    if (kind === 'import-statement' && !external && !found.has(chunk))
      listStaticChunks(outputs, chunk, found).add(chunk);
  }
  return found;
}

/** Runs a chunk as Node would, and registers it, so that the chunks which load later share its state. */
const LOADER = `const __chunks={},__inline=(name,run)=>{
const filename=__dirname+require("node:path").sep+"chunks"+require("node:path").sep+name;
const module=require.cache[filename]={id:filename,filename,exports:{},loaded:true};
run(module,id=>__chunks[id]??(id[0]==="."?require("./chunks/"+id):require(id)),filename);
__chunks["./"+name]=module.exports};`;

/** Copies into a command's file the chunks that every start loads. Finding and reading 30 files takes 10 ms. */
export function inlineChunks({ outputs }, entry) {
  const chunks = [...listStaticChunks(outputs, entry)].map(
    (file) => `__inline("${path.basename(file)}",(function(module,require,__filename){${fs.readFileSync(file)}\n}));`,
  );
  const [, shebang = '', code] = /^(#!.*\n)?([\s\S]*)$/.exec(fs.readFileSync(entry, 'utf8'));
  const own = `(function(require){${code}\n})(id=>__chunks[id.replace("/chunks","")]??require(id));`;
  fs.writeFileSync(entry, [shebang + LOADER, ...chunks, own].join('\n'));
}
