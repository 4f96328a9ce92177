import type { Period } from '../../core/base/time.ts';
import type { CostEstimate } from '../../core/domain/model-call.ts';
import type { Model } from '../../engine/llm/model.ts';
import type { SampleOptions } from './sample.ts';

export interface AssessOptions extends Partial<SampleOptions> {
  readonly judge: Model;
  /** A suite file to use instead of the skill's own. */
  readonly assertions?: string;
  /** Only this agent's runs. The result is not the skill's whole health, so it is neither stored nor logged. */
  readonly agent?: string;
  /** The runs whose cost is counted. By default all. */
  readonly costPeriod?: Period;
  /** False leaves the Assessment Log alone. */
  readonly log?: boolean;
  /** Called with the cost of the sample's uncached grades, before anything is spent. */
  readonly beforeSpending?: (estimate: CostEstimate) => Promise<void>;
  /** When the judge gives no grade, use the outcome that any judge gave the same run before. */
  readonly earlierGrades?: boolean;
  /** Whether the calls that grade runs also take a second look at them. By default as in the config. */
  readonly secondLook?: boolean;
  readonly report?: (progress: string) => void;
}
