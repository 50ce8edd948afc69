// Gives the report's pages, where `weakside open` serves them, the navigation of the others.

import { showTabs } from "./parts/nav.js";

showTabs(location.pathname.startsWith("/scout") ? "scouting" : "report");
