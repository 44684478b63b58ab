// What every page does.

import "./dialogs.js";
import "./notices.js";
import "./zone.js";
