// A new milestone is entered in two steps: its name and schedule, then its description.
jQuery(($) => {
  const form = $("form#edit");
  const second = form.find("#description").closest("div.field").add(form.find(".buttons"));
  const first = second.first().siblings(":visible").not(second);
  const heading = $("<h2>").prependTo(form);
  const next = $('<input type="button" value="Next">').appendTo($('<div class="buttons">').appendTo(form));
  const back = $('<input type="button" value="Back">').prependTo(second.filter(".buttons"));
  const open = (step) => {
    heading.text(`Step ${step} of 2`);
    first.add(next).toggle(step === 1);
    second.toggle(step === 2);
  };
  next.on("click", () => open(2));
  back.on("click", () => open(1));
  open(1);
});
