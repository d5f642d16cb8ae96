import { TabulatorFull } from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator.css";

window.mountGrid = (place, titles, data, onEdit) =>
  new TabulatorFull(place, {
    data,
    height: 300,
    columns: titles.map((title, at) => ({ title, field: title, width: 150, editor: "input", frozen: !at })),
  }).on("cellEdited", (cell) => onEdit(cell.getData().id, cell.getField(), cell.getValue()));
