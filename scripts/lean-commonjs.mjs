import { transform } from 'esbuild';

const EXPORT_LIST =
  /var stdin_exports=\{\};__export\(stdin_exports,\{(.*?)\}\);module\.exports=__toCommonJS\(stdin_exports\);/;

/**
 * esbuild puts every export behind two getters, in case it is assigned again, and an audit makes millions of calls
 * between chunks. A declared function never is, so it is exported as it stands.
 */
function exportDirectly(code) {
  return code.replace(EXPORT_LIST, (_, list) => {
    const members = list.split(',').map((member) => {
      const [name, value] = member.split(':()=>');
      return code.includes(`function ${value}(`) ? `${name}:${value}` : `get ${name}(){return ${value}}`;
    });
    return `module.exports=Object.defineProperty({${members.join(',')}},"__esModule",{value:true});`;
  });
}

/** Turns an ES module into CommonJS, without the parts of esbuild's wrapping that slow a start or a call. */
export async function toLeanCommonJs(text) {
  const { code } = await transform(text, {
    format: 'cjs',
    platform: 'node',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.filename': '__filename', 'import.meta.url': '__fileUrl' },
    // node-cron reads its own URL as it loads.
    banner: text.includes('import.meta.url')
      ? 'const __fileUrl = require("node:url").pathToFileURL(__filename).href;'
      : '',
    minifyWhitespace: true,
  });
  // esbuild copies every export of Node's modules once for each file that imports them, which takes 5 ms in all.
  return exportDirectly(code.replace(/__toESM\((require\("node:\w+"\))(?:,1)?\)/g, '({__proto__:$1,default:$1})'));
}
