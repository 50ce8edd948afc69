import { svg } from "../dom.js";

const PATHS = {
  live: "M3 5h18v14H3zM12 5v14M3 9.5h2a2.5 2.5 0 0 1 0 5H3M21 9.5h-2a2.5 2.5 0 0 0 0 5h2",
  timeout: "M12 6a7.5 7.5 0 1 0 .01 0zM12 10v3.5l2.5 1.5M9.5 2.5h5",
  replay: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M10.5 9.5v5l4-2.5z",
  whatif: "M12 21v-8L6 7M12 13l6-6M5 11V6h5M19 11V6h-5",
  games: "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
  plays: "M4 6h16M4 12h7M4 18h7M15 11v8l6-4z",
  report: "M6 3h12v18H6zM9.5 17v-3M12 17V9M14.5 17v-5",
  scouting: "M10.5 4a6.5 6.5 0 1 0 .01 0zM15.5 15.5L20 20",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  back: "M15 6l-6 6l6 6",
  forward: "M9 6l6 6l-6 6",
  earlier: "M6 6v12M18 6v12l-8-6z",
  later: "M18 6v12M6 6v12l8-6z",
  link: "M10 14a4 4 0 0 0 5.7 0l3-3a4 4 0 0 0-5.7-5.7l-1 1M14 10a4 4 0 0 0-5.7 0l-3 3a4 4 0 0 0 5.7 5.7l1-1",
};

/** @param {keyof typeof PATHS} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
