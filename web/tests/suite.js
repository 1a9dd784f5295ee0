// All of the player's tests. They run in one process, so that they share one browser.

import "./traces.js";
import "./input.js";
import "./running.js";
import "./panels.js";
import "./loading.js";
import "./published.js";
import "./marks.js";
import "./package.js";
import "./firefox.js";
