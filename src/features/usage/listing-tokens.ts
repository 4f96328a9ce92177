import { isListed, type Skill } from '../../core/domain/skill.ts';

/** The usual rule of thumb. Counting bytes, not letters, allows for scripts that take more tokens. */
const BYTES_PER_TOKEN = 4;

/** An estimate of what a skill's line in the listing adds to a session. One that is not listed costs nothing. */
export function estimateListingTokens(skill: Skill, maxDescription: number): number {
  if (!isListed(skill)) return 0;
  const description = skill.nameOnly ? '' : `: ${skill.description.slice(0, maxDescription)}`;
  return Math.ceil(Buffer.byteLength(`- ${skill.name}${description}\n`) / BYTES_PER_TOKEN);
}
