// Everything that Python may call. A run loads none of record/.

export { refreshStaleRoots, watchChanges } from "./dom/changes.js";
export { openEditor } from "./dom/cell-editors.js";
export { inDialog, inPopup } from "./dom/containers.js";
export { nextFrame, nextTask } from "./dom/events.js";
export { drawAllColumns } from "./dom/grids.js";
export { elementNumbered, isThere } from "./dom/handles.js";
export { markSecret } from "./dom/secrets.js";
export { isUsable } from "./dom/surfaces.js";
export { holds } from "./dom/tree.js";
export { isTicked, sliderValue } from "./dom/values.js";
export { boxOf } from "./dom/visibility.js";

export { towardsDay } from "./locate/calendar.js";
export { find, nearMisses } from "./locate/find.js";
export { fingerprintOf, traitsOf } from "./locate/fingerprint.js";
export { earlierPage, nextPage, numbersPages } from "./locate/pagers.js";
export { recordNames } from "./locate/records.js";
export { countPlaces } from "./locate/places.js";
export {
  countRecords,
  foldsOfList,
  listState,
  optionsAllHold,
  pagesForNamesakes,
  scrollList,
} from "./locate/scrolling.js";

export { beyondRows, showsNoRows } from "./read/extracted.js";
export { missingList, readList, scrollRows } from "./read/lists.js";
export { pageOutline } from "./read/outline.js";
export { pageLines, readValue } from "./read/values.js";

export { activity, isLoadedSoon, placeInView, progress } from "./observe/activity.js";
export { contextOf, viewLines } from "./observe/context.js";
export { caretAtEnd, emptyRequired, fieldState } from "./observe/fields.js";
export { markSeen, mentionCounts, messages, showing } from "./observe/messages.js";
export { asksForLogin, headingTexts, secretBoxes, storedItems, whereAmI } from "./observe/page.js";

export { aim, coverOfFrame } from "./act/aim.js";
export { animationsDone, hurryAnimations } from "./act/animations.js";
export { dropPoint, standsBeside, trackOf } from "./act/dragging.js";
export {
  assign,
  blurField,
  chooseOptions,
  focusOn,
  forwardedTo,
  paste,
  selectPart,
  selectWhole,
} from "./act/fields.js";
export { hasField, passesClickTo } from "./act/labels.js";
export { installClickShield, lowerShield, pointedAt, raiseShield } from "./act/shield.js";

export { leftOpen, openersFor, revealers, waysOnward } from "./repair/detours.js";
export { dismisser, idleSpotBy, newQuestion } from "./repair/overlays.js";
export { shortlist, summaryOf } from "./repair/shortlist.js";

export { showBar } from "./record/bar.js";
export { startCapture, watchChooser } from "./record/capture.js";
export { endEdit } from "./record/keys.js";
export { setPicking } from "./record/picking.js";
