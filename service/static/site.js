/**
 * The name of the analysis folder that these pages show. `weakside open` serves its own copy of this file.
 * @type {string | null}
 */
export const folder = null;

/** Whether the report and the scouting pages are served, as by `weakside open` and `weakside demo`. */
export const hasReport = false;
