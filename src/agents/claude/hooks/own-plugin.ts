import type { Paths } from '../../../core/system/paths.ts';
import { pluginName } from '../plugins/manifest.ts';
import { readCurrentSettings } from '../settings/skill-settings.ts';

/** Whether skill-health's plugin, which brings the hooks with it, is switched on in the current folder. */
export function isOwnPluginEnabled(paths: Paths): boolean {
  const { enabledPlugins } = readCurrentSettings(paths, () => {});
  return Object.entries(enabledPlugins).some(([id, isOn]) => isOn && pluginName(id) === 'skill-health');
}
