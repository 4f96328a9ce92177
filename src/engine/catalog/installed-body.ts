import { withoutAssessmentLog } from '../../core/domain/revision.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { readText } from '../../core/system/read-text.ts';
import { splitFrontmatter } from '../../core/text/frontmatter.ts';

/** The text below an installed skill's frontmatter. Empty when it cannot be read, which the catalog reports. */
export function readInstalledBody({ path }: Pick<Skill, 'path'>): string {
  try {
    return withoutAssessmentLog(splitFrontmatter(readText(path) ?? '', 'anywhere').body);
  } catch {
    return '';
  }
}
