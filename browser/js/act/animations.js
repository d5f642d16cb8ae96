// Cutting short the animations that only decorate, since a run would have to wait for each.

const BRIEF = 1000; // milliseconds; one that lasts longer may be a timer, such as a message's

/** They still end with their events, so a page that waits for those goes on. */
function finishBriefAnimations() {
  for (const animation of document.getAnimations()) {
    const lasts = +(animation.effect?.getComputedTiming().endTime ?? Infinity);
    if (animation.playState === "running" && animation.playbackRate > 0 && lasts <= BRIEF) animation.finish();
  }
}

export function hurryAnimations() {
  for (const type of ["transitionrun", "animationstart"]) addEventListener(type, finishBriefAnimations, true);
}
