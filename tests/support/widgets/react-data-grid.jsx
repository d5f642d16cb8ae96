import { useState } from "react";
import DataGrid, { textEditor } from "react-data-grid";
import "react-data-grid/lib/styles.css";
import { createRoot } from "react-dom/client";

function Sheet({ titles, data, onEdit }) {
  const [rows, setRows] = useState(data);
  const columns = titles.map((key) => ({ key, name: key, width: 150, renderEditCell: textEditor }));
  const change = (changed, { indexes: [at], column: { key } }) => {
    setRows(changed);
    onEdit(changed[at].id, key, changed[at][key]);
  };
  return <DataGrid columns={columns} rows={rows} onRowsChange={change} style={{ height: 300 }} />;
}

window.mountGrid = (place, titles, data, onEdit) =>
  createRoot(place).render(<Sheet titles={titles} data={data} onEdit={onEdit} />);
