// The admin turns the browser's validation off.
addEventListener("DOMContentLoaded", () => {
  document.getElementById("product_form").noValidate = false;
});
