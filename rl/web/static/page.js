// The served page. It asks the server what is played, and starts the kind of page that fits.

import { introduce } from "./controls.js";
import { openHiddenPage } from "./hidden_page.js";
import { openPage } from "./open_page.js";
import { connect } from "./server.js";

const about = await connect();
introduce(about);
await (about.hidden ? openHiddenPage(about) : openPage(about));
document.querySelector("main").hidden = false;
