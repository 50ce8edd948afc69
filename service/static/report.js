// What the report and the scouting pages gain where `weakside open` serves them: its navigation, and naming a set.

import { isOutage, nameSet, outageName } from "./api.js";
import { showTabs } from "./parts/nav.js";

showTabs(location.pathname.startsWith("/scout") ? "scouting" : "report");

for (const form of document.querySelectorAll(/** @type {"form"} */ ('form[action^="/v1/sets/"]'))) {
  const name = /** @type {HTMLInputElement} */ (form.elements.namedItem("name"));
  form.oninput = () => name.setCustomValidity("");
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await nameSet(form.action, name.value);
      location.reload();
    } catch (error) {
      name.setCustomValidity(isOutage(error) ? outageName(error) : /** @type {Error} */ (error).message);
      name.reportValidity();
      if (isOutage(error)) setTimeout(() => name.setCustomValidity(""), 3000);
    }
  };
}
