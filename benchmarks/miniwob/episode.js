// Appended to a task's page: starts one seeded episode, with no START cover, clock or score on show.
(() => {
  const { seed, episode } = document.currentScript.dataset;
  // A shared worker's requests are not the page's, so the player can neither see the reward nor block it.
  const relay = `onconnect = ({ports: [port]}) => port.onmessage = ({data}) => fetch(data, {keepalive: true})`;
  const judge = new SharedWorker(URL.createObjectURL(new Blob([relay], { type: "text/javascript" })));
  const nothing = () => {};

  Object.assign(core, { startEpisode: nothing, countdownTimer: nothing, canvasClear: nothing });
  core.cover_div = document.createElement("div");
  core.endEpisode = (reward) => {
    core.endEpisode = nothing;
    judge.port.postMessage(`${location.origin}/reward?${new URLSearchParams({ episode, reward })}`);
  };
  addEventListener("load", () => {
    Math.seedrandom(Number(seed));
    core.startEpisodeReal();
    clearTimeout(core.EP_TIMER);
  });
})();
