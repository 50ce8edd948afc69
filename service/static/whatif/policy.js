// What the page's controls are set to, and the policy that this stands for.

export const REGIONS = {
  rim: "Rim",
  paint: "Paint",
  midrange: "Mid-range",
  corner_three: "Corner three",
  arc_three: "Arc three",
};
export const CHOICES = {
  pressure: { "": "Any shot", contested: "Contested", open: "Open" },
  clock: { "": "Any clock", early: "Over 10 s", late: "Last 10 s" },
  search: { "": "Off", situation: "By situation", player: "By player" },
};
export const SLIDER = { min: -100, max: 100, step: 5 }; // per cent
export const SEARCH_WITHIN = 0.2;
/** @type {Record<string, number[] | undefined>} */
const CLOCKS = { early: [10, 24], late: [0, 10] };

/** @typedef {Record<string, string>} Settings by control, as in the address; one left alone is "" */
/** @typedef {Record<string, unknown>} Rule */
/** @typedef {{shots: Rule[], passes: Rule[], out: Rule[], search?: Rule}} Policy */

/**
 * What the controls can show of some settings, which may come from an old link or for another team.
 * @param {Partial<Settings>} given
 * @param {string[]} players
 * @returns {Settings}
 */
export function settled(given, players) {
  const among = (/** @type {string} */ key, /** @type {string[]} */ allowed) =>
    allowed.find((value) => value === given[key]) ?? "";
  const out = among("out", players);
  const playing = players.filter((name) => name !== out);
  const sliders = [...Object.keys(REGIONS), "passes"].map((key) => {
    const steps = Math.round(Number(given[key]) / SLIDER.step);
    return [key, String(Math.min(Math.max(steps * SLIDER.step, SLIDER.min), SLIDER.max) || "")];
  });
  const choices = Object.entries(CHOICES).map(([key, labels]) => [key, among(key, Object.keys(labels))]);
  const [shooter, target] = [among("shooter", playing), among("target", playing)];
  const settings = { ...Object.fromEntries([...sliders, ...choices]), shooter, target, out };
  // A change that was meant for one man must not pass to others when he is gone.
  if (given.shooter && !shooter) for (const region in REGIONS) settings[region] = "";
  if (given.target && !target) settings.passes = "";
  if (settings.passes) settings.target ||= playing[0];
  return settings;
}

/** @param {string} setting of a slider */
export const scaleOf = (setting) => (100 + Number(setting)) / 100;

/**
 * @param {Settings} settings
 * @returns {Policy}
 */
export function policyOf(settings) {
  const { shooter, pressure, clock, passes, target, out, search } = settings;
  const who = { player: shooter || undefined, pressure: pressure || undefined, shot_clock: CLOCKS[clock] };
  const moved = Object.keys(REGIONS).filter((region) => settings[region]);
  return {
    shots: moved.map((region) => ({ region, ...who, scale: scaleOf(settings[region]) })),
    passes: passes ? [{ to: target, scale: scaleOf(passes) }] : [],
    out: out ? [{ player: out }] : [],
    search: search ? { within: SEARCH_WITHIN, by: search } : undefined,
  };
}

/**
 * The file that `weakside whatif --policy` reads. JSON's strings, numbers and arrays are also TOML's.
 * @param {Policy} policy
 */
export function asToml({ search, ...rules }) {
  /** @type {(heading: string, rule: Rule) => string} */
  const table = (heading, rule) => {
    const given = Object.entries(rule).filter(([, value]) => value !== undefined);
    return [heading, ...given.map(([key, value]) => `${key} = ${JSON.stringify(value)}`), ""].join("\n");
  };
  const tables = Object.entries(rules).flatMap(([name, each]) =>
    each.map((rule) => table(`[[${name}]]`, rule)),
  );
  return [...tables, ...(search ? [table("[search]", search)] : [])].join("\n");
}
