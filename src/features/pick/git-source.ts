import { tryOr, UserError } from '../../core/base/user-error.ts';

/** A repository, and the part of it to use. */
export interface GitSource {
  readonly url: string;
  /** A branch or tag. Null for the default branch. */
  readonly ref: string | null;
  /** A folder or file in the repository. Empty for all of it. */
  readonly within: string;
}

const SCP_STYLE = /^\w[\w.-]*@\w[\w.-]*:[^\s:-]\S*$/;
const TRANSPORTS = /^(https|ssh|file):\/\//i;
/** A page of a repository, as copied from the browser. */
const WEB_PAGE = /^(https:\/\/[^/]+\/.+?\/[^/]+?)(?:\/-)?\/(?:tree|blob)\/([^/]+)\/?([^?]*)/;

/** Anything that git might take for an address or an option, whether or not we accept it. */
export function looksLikeGitSource(text: string): boolean {
  return /^(-|[a-z][a-z\d+.-]*(:\/\/|::)|[^\s/@]+@[^\s/:]+:)/i.test(text);
}

const tryDecodeUri = (text: string): string => tryOr(text, () => decodeURIComponent(text));

/** Takes `URL`, `URL#branch` and the address of a folder's web page. Refuses whatever could make git run a program. */
export function parseGitSource(text: string): GitSource {
  const [address = '', fragment] = text.split('#');
  const url = TRANSPORTS.test(address) && URL.canParse(address) ? new URL(address) : null;
  if (url && (url.password || (url.username && url.protocol !== 'ssh:'))) {
    throw new UserError(
      `The address on ${url.host} holds a login, which would be saved with the candidate.`,
      "Leave it out, and let git's credential helper or ssh supply it.",
    );
  }
  const [, repository = address, pageRef, within = ''] = WEB_PAGE.exec(address) ?? [];
  const ref = pageRef === undefined ? fragment || null : tryDecodeUri(pageRef);
  const isPlain = url ? ![url.username, url.hostname].some((part) => /^(-|%2d)/i.test(part)) : SCP_STYLE.test(address);
  if (!isPlain || /\p{Cc}/u.test(text) || ref?.startsWith('-')) {
    throw new UserError(
      `"${text}" is not a git URL that pick downloads from.`,
      'Give one that starts with https://, ssh:// or file://, or has the form git@host:owner/repo.',
    );
  }
  return { url: repository, ref, within: tryDecodeUri(within).replace(/\/+$/, '') };
}
