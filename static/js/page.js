// What every page does.

import "./dialogs.js";
import "./drafts.js";
import "./notices.js";
import "./zone.js";
