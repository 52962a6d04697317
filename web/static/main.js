// Starts the parts of the workbench.
import { startClipboard } from "./browse/clipboard.js";
import { startFiles } from "./browse/files.js";
import { startInput } from "./browse/input.js";
import { startLive } from "./browse/live.js";
import { startPrompts } from "./browse/prompts.js";
import { startAudit } from "./comment/audit.js";
import { restoreDraft } from "./comment/draft.js";
import { startExpect } from "./comment/expect.js";
import { startCommentMode } from "./comment/mode.js";
import { claimWindowStorage } from "./comment/storage.js";
import { startMarkers } from "./markers.js";
import { followNotes } from "./notes/feed.js";
import { startNoteList } from "./notes/list.js";
import { takeTokenFromLink } from "./service.js";
import { startAddressBar } from "./shell/address.js";
import { startAttach } from "./shell/attach.js";
import { startHome } from "./shell/home.js";
import { startLastPage } from "./shell/lastpage.js";
import { startPastedPictures } from "./shell/pasted.js";
import { startProject } from "./shell/project.js";
import { startQuestions } from "./shell/question.js";
import { startRecording } from "./shell/recording.js";
import { startSessions } from "./shell/sessions.js";
import { startSizes } from "./shell/sizes.js";
import { startTabs } from "./shell/tabs.js";
import { startTrouble } from "./shell/trouble.js";
import { startStage } from "./stage.js";

takeTokenFromLink();
addEventListener("hashchange", () => {
  if (location.hash.includes("token=")) location.reload();
});
claimWindowStorage();

startStage();
startMarkers();

startCommentMode();
startExpect();
startAudit();

startLive();
startInput();
startClipboard();
startFiles();
startPrompts();

startAddressBar();
startSizes();
startTabs();
startTrouble();
startHome();
startLastPage();
startQuestions();
startPastedPictures();
startAttach();
startProject();
startRecording();

startNoteList();
followNotes();

await startSessions();
await restoreDraft();
