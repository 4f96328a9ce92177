const anyOf = (...patterns: readonly string[]): RegExp => new RegExp(patterns.join('|'), 'i');

/** Shells translate this message. Windows does so by default. */
export const NO_PROGRAM = anyOf(
  'command not found|\\d: \\S+: not found$|is not recognized as|CommandNotFoundException|was not found; run without',
  '^(/usr/bin/)?env: (?!.*\\\\r).*no such file|コマンドが見つかりません|として認識されて?い?ません|内部コマンドまたは|명령어?[를을] 찾을 수 없|인식되지 않습니다|내부 또는 외부 명령',
  'comando não encontrado|não é reconhecido|orden no encontrada|no se encontró la orden|no se reconoce como',
  '未找到命令|不是内部或外部命令|无法将.*识别为|Befehl nicht gefunden|commande introuvable',
);

export const NO_FILE = anyOf(
  "no such file|cannot find (the )?(path|file|module)|can't open file|does not exist|ENOENT|module not found",
  'そのようなファイル|存在しない|見つかりません|그런 파일이나|존재하지 않|찾을 수 없|inexistente|não existe|no existe',
  'não (é|foi|pode) (possível )?(localizar|encontrar)|no se (encuentra|puede encontrar)|没有那个文件|找不到路径',
);

/** The program did not understand how it was called. No state of the project explains that. */
const USAGE = anyOf(
  '(unknown|unrecognized|invalid|illegal|unexpected|unsupported|bad|no such) (\\w+ )?(option|flag|argument(?!$)|switch|(sub)?command|choice|field)',
  'flag provided but not defined|is not a \\w+ command|arguments are required|accepts (at most )?\\d+ arg|requires an argument',
  'missing script|no rule to make target|no task \\S+ found|command "\\S+" not found|does not contain recipe',
  '^(jq|yq|awk|sed): (?!parse error).*(syntax|compile|not given|not defined|unterminated|invalid|extra char|undefined label)',
  'parameter cannot be found|NamedParameterNotFound|ParameterBindingException|not a valid statement separator',
  '(無効な|不明な|認識できない)オプション|パラメーターが見つかりません|(잘못된|부적절한|알 수 없는) 옵션|매개 변수를 찾을 수 없',
  'opção (inválida|desconhecida|não reconhecida)|opción (inválida|desconocida|no reconocida)|(localizar|encuentra) \\S+ par[aâá]metro',
);

/** A script cannot start, whatever it is given. */
const SETUP = anyOf(
  'ModuleNotFoundError|No module named|ERR_MODULE_NOT_FOUND|Cannot find (module|package)|bad interpreter|bad substitution',
  "\\.\\w+: permission denied|permission denied: \\S+\\.\\w+$|\\\\r['’]?: |PSSecurityException|running scripts is disabled|Unicode(En|De)codeError",
  '\\.\\w+: line \\d+: .*(not found|no such file|syntax error|unbound variable)|syntax error near|parse error near|(^|: )ParserError',
);

const REFERENCE = anyOf(
  "unknown revision|bad revision|couldn't find remote ref|not a valid object name|invalid reference",
);
const HTTP =
  /\(HTTP 4(0[045]|10|22)\)|\bHTTP\S* 4(0[045]|10|22)\b|returned error: 4(0[045]|10|22)|\b404:? \(?Not Found/i;

const FAULTS = { usage: USAGE, setup: SETUP, reference: REFERENCE, http: HTTP } as const;

/** An error message that blames the command itself, and not the work that it was run on. */
export interface CommandFault {
  readonly kind: keyof typeof FAULTS;
  readonly line: string;
}

export function findFault(lines: readonly string[]): CommandFault | null {
  const kinds = Object.keys(FAULTS) as CommandFault['kind'][];
  for (const line of lines) {
    const kind = kinds.find((each) => FAULTS[each].test(line));
    if (kind) return { kind, line };
  }
  return null;
}

/** Failures of the network, the service or the account's quota. */
export const OUTAGE = anyOf(
  '\\b(HTTP\\S*|status( code)?|error):? (429|5\\d\\d)\\b|rate.?limit|usage limit|quota|overloaded|service unavailable|bad gateway',
  'could not resolve host|ENOTFOUND|EAI_AGAIN|ECONNRESET|network is unreachable|error connecting to',
);
