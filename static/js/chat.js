// What the chat page does, one module per behaviour.

import "./announce.js";
import "./commands.js";
import "./composer.js";
import "./copy.js";
import "./documents.js";
import "./drawers.js";
import "./editor.js";
import "./find.js";
import "./jump.js";
import "./live.js";
import "./compaction.js";
import "./morph.js";
import "./outline.js";
import "./panel.js";
import "./cutoffs.js";
import "./scroll.js";
import "./shortcuts.js";
import "./socket.js";
import "./starter.js";
import "./suggestions.js";
import "./title.js";
