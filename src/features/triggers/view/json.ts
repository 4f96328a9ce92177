import type { TriggerRates, TriggerReport } from '../../../core/domain/triggers.ts';
import { chooseTriggerAdvice, compareWithTriggerTargets } from '../advice.ts';

function ratesToJson(measure: TriggerRates): object {
  const { results, truePositive, falsePositive, pass } = measure;
  const { firing, restraint } = compareWithTriggerTargets(measure);
  return {
    results,
    truePositiveRate: truePositive.share,
    truePositiveInterval: truePositive.interval,
    truePositiveStanding: firing,
    falsePositiveRate: falsePositive.share,
    falsePositiveInterval: falsePositive.interval,
    falsePositiveStanding: restraint,
    passRate: pass.share,
    passInterval: pass.interval,
    advice: chooseTriggerAdvice(measure),
  };
}

export function triggerReportToJson(report: TriggerReport): object {
  const { skill, among, costUsd, stop } = report;
  const models = report.models.map((each) => ({
    model: each.model,
    target: each.target === null ? null : each.target / 100,
    ...ratesToJson(each),
  }));
  return { skill, ...ratesToJson(report), models, among, costUsd, stop };
}
