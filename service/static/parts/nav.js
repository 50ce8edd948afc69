import { el, fill } from "../dom.js";
import { linkTo } from "../route.js";
import { folder, hasReport } from "../site.js";
import { icon } from "./icons.js";

/** @import {Route} from "../route.js" */

const LABELS = {
  report: "Report",
  scouting: "Scouting",
  live: "Live",
  timeout: "Timeout",
  replay: "Replay",
  plays: "Plays",
  whatif: "What if",
  games: "Games",
};
/** @typedef {keyof typeof LABELS} Tab */

/** @type {Tab[]} */
const TABS = folder
  ? ["report", "scouting", "plays", "timeout", "replay", "whatif", "games"]
  : hasReport
    ? ["live", "timeout", "replay", "plays", "scouting", "report", "whatif", "games"]
    : ["live", "timeout", "replay", "plays", "whatif", "games"];

/** The one navigation, on every page. */
export const nav = el("nav", { id: "tabs", "aria-label": "Weakside" });

/**
 * @param {Tab} current
 * @param {string} [game] the one that is being looked at
 * @param {(tab: Tab) => Route} [routeOf] where each of the bench's views should open
 */
export function showTabs(current, game, routeOf = () => ({ game })) {
  /** @type {Partial<Record<Tab, string>>} */
  const pages = {
    report: "/report.html",
    scouting: "/scout/",
    // On the bench, the plays are tonight's until that is taken off.
    plays: `/plays.html${game && !folder ? linkTo({ game }) : ""}`,
    whatif: `/whatif.html${game ? `?${new URLSearchParams({ game })}` : ""}`,
  };
  const links = TABS.map((tab) => {
    const href = pages[tab] ?? `/${linkTo({ ...routeOf(tab), view: tab })}`;
    return el("a", { href, "aria-current": tab === current && "page" }, icon(tab), LABELS[tab]);
  });
  const focused = [...nav.children].indexOf(/** @type {Element} */ (document.activeElement));
  fill(nav, links);
  if (!nav.isConnected) document.body.prepend(nav);
  links[focused]?.focus();
}
